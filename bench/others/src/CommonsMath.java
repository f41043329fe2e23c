import org.apache.commons.math3.complex.Complex;
import org.apache.commons.math3.distribution.GammaDistribution;
import org.apache.commons.math3.fraction.BigFraction;
import org.apache.commons.math3.linear.MatrixUtils;
import org.apache.commons.math3.linear.RealMatrix;
import org.apache.commons.math3.linear.SingularValueDecomposition;
import org.apache.commons.math3.ode.FirstOrderDifferentialEquations;
import org.apache.commons.math3.ode.nonstiff.ClassicalRungeKuttaIntegrator;
import org.apache.commons.math3.random.Well19937c;
import org.apache.commons.math3.stat.descriptive.DescriptiveStatistics;
import org.apache.commons.math3.transform.DftNormalization;
import org.apache.commons.math3.transform.FastFourierTransformer;
import org.apache.commons.math3.transform.TransformType;

/** Commons Math samples, transforms, decomposes and integrates: floating point behind interfaces. */
public final class CommonsMath {
    private static final class Lorenz implements FirstOrderDifferentialEquations {
        @Override
        public int getDimension() {
            return 3;
        }

        @Override
        public void computeDerivatives(double time, double[] y, double[] slope) {
            slope[0] = 10 * (y[1] - y[0]);
            slope[1] = y[0] * (28 - y[2]) - y[1];
            slope[2] = y[0] * y[1] - 8.0 / 3 * y[2];
        }
    }

    public static void main(String[] args) {
        GammaDistribution gamma = new GammaDistribution(new Well19937c(27), 2.5, 1.5);
        FastFourierTransformer fourier = new FastFourierTransformer(DftNormalization.STANDARD);
        Checksum results = new Checksum();
        for (int round = 18 * Inputs.scale(args); round > 0; round--) {
            double[] samples = gamma.sample(4096);
            DescriptiveStatistics statistics = new DescriptiveStatistics(samples);
            results.add(statistics.getKurtosis()).add(gamma.cumulativeProbability(statistics.getPercentile(90)));

            Complex[] spectrum = fourier.transform(samples, TransformType.FORWARD);
            RealMatrix matrix = MatrixUtils.createRealMatrix(40, 40);
            for (int i = 0; i < 40 * 40; i++) {
                matrix.setEntry(i / 40, i % 40, spectrum[i + 1].abs());
            }
            results.add(new SingularValueDecomposition(matrix).getSolver().getInverse().multiply(matrix).getTrace());

            double[] state = {samples[0], samples[1], samples[2]};
            new ClassicalRungeKuttaIntegrator(0.005).integrate(new Lorenz(), 0, state, 10, state);
            results.add(state[0]);

            BigFraction sum = BigFraction.ZERO;
            for (int i = 0; i < 60; i++) {
                sum = sum.add(new BigFraction(1, 1 + (int) (samples[i] * 100)));
            }
            results.add(sum.toString());
        }
        results.print("results");
    }
}
