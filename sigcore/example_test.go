package sigcore_test

import (
	"context"
	"fmt"
	"log"
	"math/rand/v2"

	"gonum.org/v1/gonum/mat"

	"siglab/sigcore"
)

func ExampleSignature() {
	corner, err := sigcore.NewPath([]float64{0, 0}, []float64{1, 0}, []float64{1, 1})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(sigcore.Signature(corner, 2))
	fmt.Println(sigcore.LogSignature(corner, 2))
	// Output:
	// [1 1 1 0.5 1 0 0.5] <nil>
	// [1 1 0.5] <nil>
}

// Two straight lines a and b have the kernel I₀(2√⟨a,b⟩), and I₀(2) is 2.27959.
func ExampleKernel() {
	a := sigcore.Path{Values: []float64{0, 0, 1, 0}, Channels: 2}
	b := sigcore.Path{Values: []float64{0, 0, 1, 1}, Channels: 2}
	k, err := sigcore.Kernel(a, b, sigcore.Recipe{Depth: sigcore.Untruncated})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.5f\n", k)
	// Output: 2.27959
}

// decays draws paths that lose a tenth of their value each step, plus noise. The outputs are the
// last values of the futures, whose conditional mean is 0.9⁵ ≈ 0.59 of the past's last value.
func decays(n int) (pasts, futures []sigcore.Path, last *mat.VecDense) {
	rng, last := rand.New(rand.NewPCG(1, 2)), mat.NewVecDense(n, nil)
	for i := range n {
		whole := sigcore.Path{Values: []float64{0.4 * rng.NormFloat64()}, Channels: 1}
		for step := range 15 {
			whole.Values = append(whole.Values, 0.9*whole.Values[step]+0.1*rng.NormFloat64())
		}
		pasts, futures = append(pasts, whole.Slice(0, 11)), append(futures, whole.Slice(10, 16))
		last.SetVec(i, whole.Values[15])
	}
	return pasts, futures, last
}

func ExampleFitDirect() {
	ctx := context.Background()
	pasts, _, last := decays(5000)
	model, err := sigcore.FitDirect(ctx, pasts, last, sigcore.Options{Past: sigcore.Standard(3)})
	if err != nil {
		log.Fatal(err)
	}
	predicted, err := model.Predict(ctx, []sigcore.Path{{Values: []float64{0.6, 0.5, 0.5}, Channels: 1}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("0.5 decays to %.1f\n", predicted.At(0, 0))
	// Output: 0.5 decays to 0.3
}

func ExampleFitTwoStage() {
	ctx := context.Background()
	pasts, futures, last := decays(5000)
	model, err := sigcore.FitTwoStage(ctx, pasts, futures, last,
		sigcore.Options{Past: sigcore.Standard(3)}, sigcore.Readout{Future: sigcore.Standard(2)})
	if err != nil {
		log.Fatal(err)
	}
	predicted, err := model.Predict(ctx, []sigcore.Path{{Values: []float64{0.6, 0.5, 0.5}, Channels: 1}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("0.5 decays to %.1f, %s\n", predicted.At(0, 0), model.Method)
	// Output: 0.5 decays to 0.3, exact, in feature space
}
