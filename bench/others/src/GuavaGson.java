import com.google.common.base.Splitter;
import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import com.google.common.collect.ImmutableMultiset;
import com.google.common.collect.Multimaps;
import com.google.common.collect.Multisets;
import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import com.google.common.hash.Hashing;
import com.google.gson.Gson;
import java.nio.charset.StandardCharsets;
import java.util.Collection;
import java.util.List;
import java.util.Map;

/** Guava's collections, cache and hashes index documents that Gson writes and reads: layers of small calls. */
public final class GuavaGson {
    static final class Document {
        int id;
        List<String> words;
        Map<Integer, Collection<String>> byLength;
    }

    public static void main(String[] args) {
        Inputs in = new Inputs(25);
        Gson gson = new Gson();
        LoadingCache<String, Long> hashes = CacheBuilder.newBuilder().concurrencyLevel(1).maximumSize(500).recordStats()
            .build(CacheLoader.from(word -> Hashing.murmur3_128().hashString(word, StandardCharsets.UTF_8).asLong()));
        RangeSet<Long> covered = TreeRangeSet.create();
        Checksum results = new Checksum();
        for (int i = 600 * Inputs.scale(args); i > 0; i--) {
            Document document = new Document();
            document.id = i;
            document.words = Splitter.on(' ').trimResults().splitToList(in.words(60));
            document.byLength = Multimaps.index(document.words, String::length).asMap();
            String json = gson.toJson(document);
            Document copy = gson.fromJson(json, Document.class);
            if (!copy.byLength.equals(document.byLength)) {
                throw new IllegalStateException("the round trip changed a document");
            }
            for (var entry : Multisets.copyHighestCountFirst(ImmutableMultiset.copyOf(copy.words)).entrySet()) {
                long start = hashes.getUnchecked(entry.getElement()) & 0xfff;
                if (entry.getCount() > 1) {
                    covered.add(Range.closedOpen(start, start + entry.getCount()));
                }
            }
            results.add(json).add(covered.asRanges().size());
        }
        results.add(hashes.stats().hitCount()).print("results");
    }
}
