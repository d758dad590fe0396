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

// The bounds are the figures of docs/accuracy.md, with room for another processor's rounding.
func TestTheShippedModelsFiguresGetNoWorse(t *testing.T) {
	d, err := dataset.Read(testkit.Path("measured", "validation"))
	require.NoError(t, err)
	figures := map[string]Figures{}
	for predictor, bounds := range map[string]struct{ most, least Figures }{
		"hybrid": {Figures{"error_factor": 1.3, "error_factor_p90": 2.95, "slowdown": 1.13, "range_width": 4.75, "range_coverage": 0.94},
			Figures{"answered": 1, "kendall_tau": 0.724, "advice_precision": 0.96, "advice_recall": 0.94, "range_coverage": 0.87, "review_precision": 0.967, "review_recall": 0.84}},
		"graph":    {Figures{"error_factor": 1.32, "slowdown": 1.123}, Figures{"kendall_tau": 0.716}},
		"analytic": {Figures{"error_factor": 1.345, "slowdown": 1.175}, Figures{"kendall_tau": 0.683}},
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
