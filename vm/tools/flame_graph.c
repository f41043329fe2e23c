/* The page is flame_graph.html, with the profile as JSON in place of its mark. */
#include "vm/tools/flame_graph.h"

#include <stdlib.h>
#include <string.h>

#include "vm/tools/flame_graph_page.h"

#define DATA_MARK "PROFILE_DATA"

/* With no '<' in it, a string can neither end its script element nor open a comment. */
static void write_string(const char *text, FILE *file)
{
    fputc('"', file);
    for (const uint8_t *byte = (const uint8_t *)text; *byte; byte++) {
        if (*byte < ' ' || *byte == '"' || *byte == '\\' || *byte == '<')
            fprintf(file, "\\u%04x", *byte);
        else
            fputc(*byte, file);
    }
    fputc('"', file);
}

static void write_data(const Profile *profile, const char *title, FILE *file)
{
    fputs("{\"title\":", file);
    write_string(title, file);
    fputs(",\"nodes\":[", file);
    for (uint32_t i = 0; i < profile->nodes.count; i++) {
        const ProfileNode *node = &profile->nodes.items[i];
        AUTO_FREE char *name = profile_node_name(node);
        const char *kind = node->is_native ? "native" : "java";
        fprintf(file, "%s\n[%u,", i ? "," : "", node->caller);
        write_string(name, file);
        fprintf(file, ",\"%s\",%lld,%lld]", node->holder ? kind : "vm", profile_micros(node->self_nanos),
                profile_micros(node->inlined_nanos));
    }
    fputs("]}", file);
}

void flame_graph_write(const Profile *profile, const char *title, FILE *file)
{
    static const char page[] = FLAME_GRAPH_PAGE;
    const char *mark = strstr(page, DATA_MARK);
    fwrite(page, 1, (size_t)(mark - page), file);
    write_data(profile, title, file);
    fputs(mark + strlen(DATA_MARK), file);
}
