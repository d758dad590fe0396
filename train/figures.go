package train

import (
	"cmp"
	"math"
	"slices"

	"github.com/loopcast/loopcast/predict"
)

// Figures holds the measures of accuracy by name, rounded to four places. One that the rows cannot give is absent.
// docs/accuracy.md defines them.
type Figures map[string]float64

// FigureNames lists the figures that are for all of the rows together.
func FigureNames() []string {
	return []string{"answered", "error_factor", "error_factor_p90", "kendall_tau", "slowdown", "slowdown_resident", "device_choice", "device_choice_resident",
		"advice_precision", "advice_recall", "review_precision", "review_recall", "range_coverage", "range_width", "normalised_rmse"}
}

// answer is a prediction for a row.
type answer struct {
	measured, predicted, low, high float64
	device                         string
	group                          int // 0 for none
	accelerated, resident, serial  bool
	// whole is set if the answer came through package predict.
	whole *predict.Prediction
}

func (a answer) miss() float64 { return math.Abs(math.Log(a.predicted / a.measured)) }

// partition groups items by a key, in order of first appearance.
func partition[T any, K comparable](items []T, key func(T) K) (parts [][]T) {
	place := map[K]int{}
	for _, a := range items {
		if _, found := place[key(a)]; !found {
			place[key(a)], parts = len(parts), append(parts, nil)
		}
		parts[place[key(a)]] = append(parts[place[key(a)]], a)
	}
	return parts
}

func errorFactor(answers []answer, fraction float64) float64 {
	misses := make([]float64, len(answers))
	for i, a := range answers {
		misses[i] = a.miss()
	}
	return math.Exp(quantile(misses, fraction))
}

// mean averages what is added to it; NaN if that is nothing.
type mean struct{ sum, count float64 }

func (m *mean) add(x float64) { m.sum, m.count = m.sum+x, m.count+1 }
func (m mean) value() float64 { return m.sum / m.count }

func (m *mean) tally(hit bool) {
	if m.count++; hit {
		m.sum++
	}
}

// predictedBest breaks a tie against the predictor.
func predictedBest(group []answer) answer {
	return slices.MinFunc(group, func(a, b answer) int {
		return cmp.Or(cmp.Compare(a.predicted, b.predicted), cmp.Compare(b.measured, a.measured))
	})
}

func measuredBest(group []answer) answer {
	return slices.MinFunc(group, func(a, b answer) int { return cmp.Compare(a.measured, b.measured) })
}

func grade(answers []answer, asked int) Figures {
	figures := Figures{"answered": float64(len(answers)) / float64(asked)}
	if len(answers) > 0 {
		figures["error_factor"], figures["error_factor_p90"] = errorFactor(answers, 0.5), errorFactor(answers, 0.9)
		for _, part := range partition(answers, func(a answer) string { return a.device }) {
			figures["error_factor:"+part[0].device] = errorFactor(part, 0.5)
		}
		gradeRanges(figures, answers)
		gradeGroups(figures, partition(slices.DeleteFunc(slices.Clone(answers), func(a answer) bool { return a.group == 0 }), func(a answer) int { return a.group }))
	}
	for name, x := range figures {
		if figures[name] = math.Round(x*1e4) / 1e4; math.IsNaN(x) || math.IsInf(x, 0) {
			delete(figures, name)
		}
	}
	return figures
}

func gradeRanges(figures Figures, answers []answer) {
	var covered, squares mean
	widths, least, most := make([]float64, len(answers)), math.Inf(1), 0.0
	for i, a := range answers {
		covered.tally(a.low <= a.measured && a.measured <= a.high)
		squares.add((a.predicted - a.measured) * (a.predicted - a.measured))
		widths[i], least, most = a.high/a.low, min(least, a.measured), max(most, a.measured)
	}
	slices.Sort(widths)
	figures["range_coverage"], figures["range_width"] = covered.value(), (widths[(len(widths)-1)/2]+widths[len(widths)/2])/2
	figures["normalised_rmse"] = math.Sqrt(squares.value()) / (most - least)
}

func gradeGroups(figures Figures, groups [][]answer) {
	var tau mean
	var advice, review advising
	for suffix, belongs := range map[string]func(answer) bool{
		"":          func(a answer) bool { return !a.resident },
		"_resident": func(a answer) bool { return a.resident || !a.accelerated },
	} {
		var slowdown mean
		var hits [2]mean
		for _, whole := range groups {
			group := slices.DeleteFunc(slices.Clone(whole), func(a answer) bool { return !belongs(a) })
			if len(group) == 0 {
				continue
			}
			chosen, best := predictedBest(group), measuredBest(group)
			if len(group) > 1 {
				slowdown.add(math.Log(chosen.measured / best.measured))
			}
			if slices.ContainsFunc(group, func(a answer) bool { return a.accelerated != best.accelerated }) {
				hits[map[bool]int{true: 1}[best.accelerated]].tally(chosen.accelerated == best.accelerated)
			}
			if i := slices.IndexFunc(group, func(a answer) bool { return a.serial }); suffix == "" && i >= 0 && group[i].measured >= 1e-3 {
				advice.add(group[i].predicted >= 1.5*chosen.predicted, group[i], chosen, best)
			}
		}
		var balanced mean
		for _, side := range hits {
			if side.count > 0 {
				balanced.add(side.value())
			}
		}
		figures["slowdown"+suffix], figures["device_choice"+suffix] = math.Exp(slowdown.value()), balanced.value()
	}
	for _, group := range groups {
		review.addReviewed(slices.DeleteFunc(slices.Clone(group), func(a answer) bool { return a.resident }))
		for _, part := range partition(group, func(a answer) string { return a.device }) {
			if len(part) > 1 {
				tau.add(kendall(part))
			}
		}
	}
	figures["kendall_tau"], figures["advice_precision"], figures["advice_recall"] = tau.value(), advice.right.value(), advice.found.value()
	figures["review_precision"], figures["review_recall"] = review.right.value(), review.found.value()
}

// advising tallies a rule for recommending a variant over serial code.
type advising struct{ right, found mean }

func (a *advising) add(speaks bool, serial, chosen, best answer) {
	if speaks {
		a.right.tally(chosen.measured < serial.measured)
	}
	if serial.measured >= 1e-3 && serial.measured >= 1.8*best.measured {
		a.found.tally(speaks)
	}
}

// addReviewed applies the review bot's rule to a group: it takes the fastest variant of which it is sure.
func (a *advising) addReviewed(group []answer) {
	at := slices.IndexFunc(group, func(a answer) bool { return a.serial && a.whole != nil })
	if at < 0 {
		return
	}
	policy := predict.DefaultPolicy()
	policy.Sure = true
	if sure := slices.DeleteFunc(slices.Clone(group), func(other answer) bool { return !policy.Worth(*group[at].whole, *other.whole) }); len(sure) > 0 {
		a.add(true, group[at], predictedBest(sure), measuredBest(group))
	} else {
		a.add(false, group[at], group[at], measuredBest(group))
	}
}

func kendall(group []answer) float64 {
	var agreement mean
	for i, a := range group {
		for _, b := range group[:i] {
			agreement.add(float64(cmp.Compare(a.measured, b.measured) * cmp.Compare(a.predicted, b.predicted)))
		}
	}
	return agreement.value()
}
