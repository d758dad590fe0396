package train

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/loopcast/loopcast/dataset"
	"github.com/loopcast/loopcast/internal/testkit"
	"github.com/loopcast/loopcast/predict"
)

func evaluateShipped(t *testing.T, d *dataset.Dataset, predictor string) *Evaluation {
	e, err := Evaluate(t.Context(), d, EvaluateOptions{Options: predict.Options{Predictor: predictor}})
	require.NoError(t, err)
	require.Empty(t, e.Problems)
	return e
}

// The bounds lie about a standard error beyond the figures of docs/accuracy.md, so that training the same recipe again passes.
func TestTheShippedModelsFiguresGetNoWorse(t *testing.T) {
	d, err := dataset.Read(testkit.Path("measured", "validation"))
	require.NoError(t, err)
	figures := map[string]Figures{}
	for predictor, bounds := range map[string]struct{ most, least Figures }{
		"hybrid": {Figures{"error_factor": 1.32, "error_factor_p90": 3, "slowdown": 1.14, "range_width": 5.2, "range_coverage": 0.95},
			Figures{"answered": 1, "kendall_tau": 0.71, "advice_precision": 0.94, "advice_recall": 0.92, "range_coverage": 0.85, "review_precision": 0.94}},
		"graph":    {Figures{"error_factor": 1.38, "slowdown": 1.15}, Figures{"kendall_tau": 0.69}},
		"analytic": {Figures{"error_factor": 1.38, "slowdown": 1.2}, Figures{"kendall_tau": 0.66}},
	} {
		figures[predictor] = evaluateShipped(t, d, predictor).Figures
		for name, most := range bounds.most {
			assert.Positive(t, figures[predictor][name], "%s %s", predictor, name)
			assert.LessOrEqual(t, figures[predictor][name], most, "%s %s", predictor, name)
		}
		for name, least := range bounds.least {
			assert.GreaterOrEqual(t, figures[predictor][name], least, "%s %s", predictor, name)
		}
	}
	for _, name := range []string{"error_factor", "slowdown"} {
		assert.Less(t, figures["hybrid"][name], figures["analytic"][name], name)
	}
}

func TestTheGraphPredictorRepeatsTheFormulasOnNewKernels(t *testing.T) {
	d, err := dataset.Generate(t.Context(), t.TempDir(), dataset.GenerateOptions{Kernels: 96, Sizes: 2, Seed: 2026, DevicesPerRow: 1})
	require.NoError(t, err)
	classes := evaluateShipped(t, d, "graph").Classes
	require.Len(t, classes, 4)
	for class, figures := range classes {
		t.Logf("%s: %.2f", class, figures["error_factor"])
		assert.Less(t, figures["error_factor"], 1.25, class)
	}
}

func TestTheShippedModelIsSmallAndCurrent(t *testing.T) {
	p, err := predict.Load(predict.Options{Model: filepath.Join("..", "predict", "shipped.model")})
	require.NoError(t, err)
	assert.Empty(t, p.Warning())
	assert.Less(t, len(predict.ShippedModel()), 5_000_000)
}
