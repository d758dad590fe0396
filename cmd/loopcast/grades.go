package main

import (
	"github.com/loopcast/loopcast/internal/report"
	"github.com/loopcast/loopcast/train"
)

// partsOf and evaluationOf hand the trainer's results to the reports, which do not depend on it.
func partsOf(figures map[string]train.Figures) report.Parts {
	parts := report.Parts{}
	for name, part := range figures {
		parts[name] = part
	}
	return parts
}

func evaluationOf(e *train.Evaluation) *report.Evaluation {
	out := &report.Evaluation{
		Predictor: e.Predictor, Figures: e.Figures,
		Devices: partsOf(e.Devices), Classes: partsOf(e.Classes), Families: partsOf(e.Families),
	}
	for _, miss := range e.Worst {
		out.Worst = append(out.Worst, report.Miss(miss))
	}
	for _, point := range e.Points {
		out.Points = append(out.Points, report.Point(point))
	}
	return out
}
