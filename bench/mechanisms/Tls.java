package mechanisms;

import static mechanisms.Bench.*;

import java.io.*;
import java.nio.ByteBuffer;
import java.security.*;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.util.*;
import javax.net.ssl.*;

/** Both ends of a TLS 1.3 connection in one thread, with an RSA certificate and no network. */
final class Tls {
    private static final int BUFFER_BYTES = 1 << 16;
    private static final String GCM = "TLS_AES_256_GCM_SHA384", CHACHA20 = "TLS_CHACHA20_POLY1305_SHA256";
    private static final byte[] SHA256_WITH_RSA = HexFormat.of().parseHex("300d06092a864886f70d01010b0500");

    private final SSLEngine client, server;
    private final ByteBuffer toServer, toClient, received;

    public static void main(String[] args) throws Throwable {
        SSLContext context = newContext();
        time("handshake", count -> {
            for (int i = 0; i < count; i++) sink = new Tls(context, GCM, false);
        });
        for (int length : new int[] {100, 16_000}) {
            records("AES-GCM record of " + length, new Tls(context, GCM, false), length);
            records("AES-GCM record of " + length + ", direct", new Tls(context, GCM, true), length);
            records("ChaCha20 record of " + length, new Tls(context, CHACHA20, false), length);
        }
    }

    private static void records(String name, Tls connection, int length) throws Throwable {
        byte[] bytes = new byte[length];
        new Random(1).nextBytes(bytes);
        ByteBuffer message = ByteBuffer.wrap(bytes);
        time(name, count -> {
            for (int i = 0; i < count; i++) {
                connection.send(connection.server, message.clear(), connection.toClient, connection.client);
                expect(connection.received.flip().mismatch(message.clear()), -1);
            }
        });
    }

    /** Engines that know no peer's name never resume a session, so each handshake is a full one. */
    private Tls(SSLContext context, String suite, boolean direct) throws SSLException {
        client = context.createSSLEngine();
        server = context.createSSLEngine();
        client.setUseClientMode(true);
        server.setUseClientMode(false);
        client.setEnabledCipherSuites(new String[] {suite});
        toServer = ByteBuffer.allocate(BUFFER_BYTES);
        toClient = direct ? ByteBuffer.allocateDirect(BUFFER_BYTES) : ByteBuffer.allocate(BUFFER_BYTES);
        received = ByteBuffer.allocate(BUFFER_BYTES);
        ByteBuffer nothing = ByteBuffer.allocate(0);
        for (boolean busy = true; busy;)
            busy = send(client, nothing, toServer, server) | send(server, nothing, toClient, client);
        expect(client.getSession().getPeerCertificates().length, 1);
    }

    /** Passes one record, and returns whether there was one. */
    private boolean send(SSLEngine from, ByteBuffer message, ByteBuffer wire, SSLEngine to) throws SSLException {
        boolean sent = from.wrap(message, wire).bytesProduced() > 0;
        wire.flip();
        received.clear();
        for (boolean progress = true; progress && wire.hasRemaining();) {
            progress = to.unwrap(wire, received).bytesConsumed() > 0;
            for (Runnable task; (task = to.getDelegatedTask()) != null;) task.run();
        }
        wire.compact();
        return sent;
    }

    private static SSLContext newContext() throws GeneralSecurityException, IOException {
        KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA");
        generator.initialize(2048);
        KeyPair pair = generator.generateKeyPair();
        KeyStore store = KeyStore.getInstance("JKS");
        store.load(null, null);
        store.setKeyEntry("own", pair.getPrivate(), new char[0], new Certificate[] {selfSigned(pair)});
        KeyManagerFactory keys = KeyManagerFactory.getInstance("SunX509");
        keys.init(store, new char[0]);
        TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
        trust.init(store);
        SSLContext context = SSLContext.getInstance("TLSv1.3");
        context.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
        return context;
    }

    /** The JDK has no public way to make a certificate. This one is of X.509's first version. */
    private static Certificate selfSigned(KeyPair pair) throws GeneralSecurityException {
        byte[] name = new javax.security.auth.x500.X500Principal("CN=bench").getEncoded();
        byte[] validity = der(0x30, der(0x17, "200101000000Z".getBytes()), der(0x18, "99991231235959Z".getBytes()));
        byte[] body = der(0x30, der(0x02, new byte[] {1}), SHA256_WITH_RSA, name, validity, name,
                pair.getPublic().getEncoded());
        Signature signature = Signature.getInstance("SHA256withRSA");
        signature.initSign(pair.getPrivate());
        signature.update(body);
        byte[] whole = der(0x30, body, SHA256_WITH_RSA, der(0x03, new byte[1], signature.sign()));
        return CertificateFactory.getInstance("X.509").generateCertificate(new ByteArrayInputStream(whole));
    }

    /** For contents of under 128 bytes, or of 256 and more. */
    private static byte[] der(int tag, byte[]... parts) {
        int length = Arrays.stream(parts).mapToInt(part -> part.length).sum();
        ByteBuffer out = ByteBuffer.allocate(4 + length).put((byte) tag);
        if (length < 128) out.put((byte) length);
        else out.put((byte) 0x82).putShort((short) length);
        for (byte[] part : parts) out.put(part);
        return Arrays.copyOf(out.array(), out.position());
    }
}
