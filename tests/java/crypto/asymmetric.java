// Keys, signatures and agreements from the caller's own random numbers; bad points, keys and signatures; powers.
import static java.math.BigInteger.*;
import static lib.Sweep.*;

import java.math.BigInteger;
import java.security.*;
import java.security.interfaces.*;
import java.security.spec.*;
import java.util.*;
import javax.crypto.*;

class Main {
    /** Each result depends on how many bytes the JDK has drawn before. */
    static final SecureRandom SEEDED = new SecureRandom() {
        @Override
        public void nextBytes(byte[] bytes) { random.nextBytes(bytes); }
    };

    static KeyPair generate(String algorithm, AlgorithmParameterSpec parameters) throws Exception {
        KeyPairGenerator generator = KeyPairGenerator.getInstance(algorithm);
        generator.initialize(parameters, SEEDED);
        KeyPair pair = generator.generateKeyPair();
        add(algorithm + " keys", () -> pair.getPublic().getEncoded());
        return pair;
    }

    static byte[] agree(String algorithm, PrivateKey own, PublicKey peer) throws Exception {
        KeyAgreement agreement = KeyAgreement.getInstance(algorithm);
        agreement.init(own);
        agreement.doPhase(peer, true);
        return agreement.generateSecret();
    }

    static boolean verify(String algorithm, PublicKey key, byte[] message, byte[] signed) throws Exception {
        Signature signature = Signature.getInstance(algorithm);
        signature.initVerify(key);
        signature.update(message);
        return signature.verify(signed);
    }

    static byte[] sign(String algorithm, KeyPair pair, byte[] message) throws Exception {
        Signature signature = Signature.getInstance(algorithm);
        signature.initSign(pair.getPrivate(), SEEDED);
        signature.update(message);
        byte[] signed = signature.sign(), forged = signed.clone();
        forged[forged.length / 4 + random.nextInt(forged.length / 2)] ^= 1;
        if (!verify(algorithm, pair.getPublic(), message, signed)) System.out.println(algorithm + " refused its own");
        add(algorithm + " forged", () -> verify(algorithm, pair.getPublic(), message, forged));
        return signed;
    }

    static void weierstrass(String curve, int rounds) throws Exception {
        KeyPair pair = generate("EC", new ECGenParameterSpec(curve));
        for (int i = 0; i < rounds; i++) {
            KeyPair peer = generate("EC", new ECGenParameterSpec(curve));
            add(curve + " agreement", () -> agree("ECDH", pair.getPrivate(), peer.getPublic()));
            add(curve + " signature", () -> sign("SHA256withECDSA", peer, bytes(20)));
        }
    }

    static void weierstrassEdges() throws Exception {
        KeyPair pair = generate("EC", new ECGenParameterSpec("secp256r1"));
        ECPublicKey key = (ECPublicKey) pair.getPublic();
        ECParameterSpec curve = key.getParams();
        BigInteger p = ((ECFieldFp) curve.getCurve().getField()).getP(), order = curve.getOrder();
        BigInteger x = key.getW().getAffineX(), y = key.getW().getAffineY();
        KeyFactory factory = KeyFactory.getInstance("EC");
        String raw = "NONEwithECDSAinP1363Format";
        // A digest of zero makes the verifier multiply by zero.
        byte[] digest = new byte[32], signed = sign(raw, pair, digest);
        for (ECPoint point : List.of(curve.getGenerator(), new ECPoint(x, p.subtract(y)), new ECPoint(x, y.add(ONE)),
                     new ECPoint(x.add(p), y), new ECPoint(ZERO, ZERO))) {
            PublicKey odd = new ECPublicKey() {
                public ECPoint getW() { return point; }
                public ECParameterSpec getParams() { return curve; }
                public String getAlgorithm() { return "EC"; }
                public String getFormat() { return null; }
                public byte[] getEncoded() { return null; }
            };
            add("odd points in agreements", () -> agree("ECDH", pair.getPrivate(), odd));
            add("odd points in signatures", () -> verify(raw, odd, digest, signed));
        }
        for (BigInteger scalar : List.of(ZERO, ONE, order.subtract(ONE), order, order.add(TWO)))
            add("odd scalars", () -> agree("ECDH", factory.generatePrivate(new ECPrivateKeySpec(scalar, curve)), key));
        add("a signature of zero", () -> verify(raw, key, digest, new byte[64]));
    }

    static void montgomery(NamedParameterSpec curve, BigInteger p, int rounds) throws Exception {
        KeyPair pair = generate("XDH", curve);
        for (int i = 0; i < rounds; i++)
            add(curve.getName(), () -> agree("XDH", pair.getPrivate(), generate("XDH", curve).getPublic()));
        // Points of small order, points that are not reduced, and any other, which may be on the twist.
        for (BigInteger u : List.of(ZERO, p.subtract(ONE), p.add(TWO), new BigInteger(p.bitLength() + 1, random)))
            add(curve.getName() + " on odd points", () -> agree("XDH", pair.getPrivate(),
                    KeyFactory.getInstance("XDH").generatePublic(new XECPublicKeySpec(curve, u))));
    }

    static void edwards() throws Exception {
        KeyPair pair = generate("EdDSA", NamedParameterSpec.ED25519);
        byte[] message = bytes(200), signed = sign("EdDSA", pair, message);
        add("Ed25519", () -> new Object[] {signed, sign("EdDSA", pair, new byte[0])});
        for (var variant : List.of(new EdDSAParameterSpec(true), new EdDSAParameterSpec(false, bytes(3))))
            add("variants of Ed25519", () -> {
                Signature signature = Signature.getInstance("EdDSA");
                signature.setParameter(variant);
                signature.initVerify(pair.getPublic());
                signature.update(message);
                boolean accepted = signature.verify(signed);
                signature.initSign(pair.getPrivate());
                return new Object[] {accepted, signature.sign()};
            });
        byte[] tooLarge = signed.clone();
        tooLarge[63] |= 0x20;
        for (byte[] odd : List.of(tooLarge, Arrays.copyOf(signed, 65), new byte[64]))
            add("odd signatures of Ed25519", () -> verify("EdDSA", pair.getPublic(), message, odd));
        add("Ed448", () -> sign("EdDSA", generate("EdDSA", NamedParameterSpec.ED448), message));
    }

    static void powers() {
        for (int round = 0; round < 150; round++) {
            int bits = 2 + random.nextInt(round % 30 == 0 ? 2100 : 200);
            BigInteger modulus = new BigInteger(bits, random).setBit(random.nextInt(4) > 0 ? 0 : bits);
            BigInteger base = new BigInteger(bits + 3, random), exponent = new BigInteger(random.nextInt(300), random);
            add("modPow", () -> new Object[] {base.modPow(exponent, modulus), base.negate().modPow(exponent, modulus),
                    modulus.subtract(ONE).modPow(exponent, modulus), modulus.modPow(exponent, modulus.pow(2))});
            add("negative powers", () -> base.modPow(exponent.negate(), modulus));
        }
        add("a long modulus", () -> TEN.modPow(valueOf(257), ONE.shiftLeft(16400).subtract(valueOf(3))));
    }

    public static void main(String[] args) throws Exception {
        KeyPair rsa = generate("RSA", new RSAKeyGenParameterSpec(1024, RSAKeyGenParameterSpec.F4));
        for (int i = 0; i < 3; i++) add("RSA", () -> sign("SHA256withRSA", rsa, bytes(20)));
        powers();
        weierstrass("secp256r1", 6);
        weierstrass("secp384r1", 2);
        weierstrass("secp521r1", 2);
        weierstrassEdges();
        montgomery(NamedParameterSpec.X25519, ONE.shiftLeft(255).subtract(valueOf(19)), 6);
        montgomery(NamedParameterSpec.X448, ONE.shiftLeft(448).subtract(ONE.shiftLeft(224)).subtract(ONE), 2);
        edwards();
        report();
    }
}
