package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/loopcast/loopcast/dataset"
	"github.com/loopcast/loopcast/internal/base/files"
	"github.com/loopcast/loopcast/internal/estimate/model"
	"github.com/loopcast/loopcast/internal/report"
	"github.com/loopcast/loopcast/predict"
	"github.com/loopcast/loopcast/train"
)

type trainFlags struct {
	train.Options
	path, from string
	holdOut    part
}

func trainCommand() *cobra.Command {
	f := &trainFlags{}
	f.Layers = -1
	cmd := &cobra.Command{
		Use:   "train DIR... -o MODEL",
		Short: "Fit the network to datasets",
		Long: `Train on some datasets: first on their analytic rows, then on their measured ones.

Progress is kept in MODEL.checkpoint, so the same command resumes after an interrupt.
The same data, seed and number of workers give the same model.`,
		Example: `  loopcast train generated -o analytic.model
  loopcast train timings --from shipped -o mine.model`,
		Args: cobra.MinimumNArgs(1), RunE: action(f.run),
	}
	flags := cmd.Flags()
	flags.StringVarP(&f.path, "output", "o", "", "the model `file` to write")
	cobra.CheckErr(cmd.MarkFlagRequired("output"))
	flags.StringVar(&f.from, "from", "", "fine-tune this model `file`, or \"shipped\" for the embedded one")
	countFlag(cmd, &f.Epochs, "epochs", 1, "passes over the rows (default 12)")
	countFlag(cmd, &f.PretrainEpochs, "pretrain-epochs", 1, "passes over the analytic rows first, if there are both kinds (default 8)")
	countFlag(cmd, &f.Width, "width", 1, "the trunk's width, a multiple of 16 (default 32)")
	countFlag(cmd, &f.Layers, "layers", 0, "rounds of message passing (default 3)")
	countFlag(cmd, &f.Members, "members", 1, "the size of the hybrid ensemble (default 4)")
	choiceFlag(cmd, &f.Detail, "graph", "how much of the graph to use", "tree", "edges", "weights", "full", "values")
	countFlag(cmd, &f.Folds, "folds", 2, "calibrate the ranges by cross-validation, then train on every file")
	cmd.Flags().Float64Var(&f.Widen, "widen", 1, "widen the calibrated ranges by this power, to allow for rows that flatter them")
	countFlag(cmd, &f.Workers, "workers", 1, "cores to train on (default: all)")
	flags.Uint64Var(&f.Seed, "seed", 0, "seeds the weights and the order of the rows")
	partFlag(cmd, &f.holdOut, "hold-out", "leave out the Ith of N shares of the files, for eval")
	return cmd
}

// readSplit reads datasets, and keeps the held share of their files or the rest. With no share, it keeps all.
func readSplit(dirs []string, share part, held bool) ([]*dataset.Dataset, error) {
	datasets, err := readDatasets(dirs)
	for i, d := range datasets {
		if share.count > 0 {
			in, rest := d.Split(share.index, share.count)
			if datasets[i] = rest; held {
				datasets[i] = in
			}
		}
	}
	return datasets, err
}

func (f *trainFlags) readBase() (err error) {
	if _, err := os.Stat(f.from); f.from == "shipped" && err != nil {
		f.From = predict.ShippedModel()
	} else if f.from != "" {
		base, err := model.Load(f.from)
		if err != nil {
			return err
		}
		f.From, err = base.Marshal()
		return err
	}
	return nil
}

func (f *trainFlags) run(ctx context.Context, args []string) error {
	if f.from != "" && (f.Width+f.Members > 0 || f.Layers >= 0 || f.Detail != "") {
		return usagef("--from keeps that model's shape, so --width, --layers, --members and --graph do not apply")
	} else if f.Width%16 != 0 || f.Folds > 10 || !(f.Widen >= 1 && f.Widen <= 10) {
		return usagef("--width must be a multiple of 16, --folds at most 10, and --widen from 1 to 10")
	} else if isDir(f.path) || !isDir(filepath.Dir(f.path)) {
		return fmt.Errorf("%s: is a folder, or is in one that does not exist", f.path)
	}
	out := files.Reserve(f.path)
	// The library takes 0 for the default, and less for none.
	if f.Layers <= 0 {
		f.Layers = -1 - f.Layers
	}
	datasets, err := readSplit(args, f.holdOut, false)
	if err = cmp.Or(err, f.readBase()); err != nil {
		return err
	}
	rows := 0
	for _, d := range datasets {
		rows += len(d.Rows)
	}
	collectMore(rows)
	ctx, stop := interruptible(ctx)
	defer stop()
	bar := newProgress()
	f.Checkpoint, f.Progress = f.path+".checkpoint", func(p train.Progress) { showTraining(bar, p) }
	result, err := train.Fit(ctx, datasets, f.Options)
	if bar.close(); errors.Is(err, context.Canceled) {
		say("Interrupted. The same command resumes from the last whole epoch.")
		return err
	} else if result == nil {
		return err
	}
	leftOut := reportProblems(result.Problems)
	if err != nil {
		return err
	} else if err := out.Write(result.Model); err != nil {
		return err
	} else if err := os.Remove(f.Checkpoint); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if len(result.HeldOut) == 0 {
		say("Wrote %s. There were too few files to leave any out, so its accuracy is unknown.", f.path)
		return leftOut
	}
	say("Wrote %s. On files left out of training (a class's row is against analytic labels):", f.path)
	return cmp.Or((&output{}).show(nil, func(t *report.Terminal) { t.Grades("left out", partsOf(result.HeldOut)) }), leftOut)
}

func showTraining(bar *progress, p train.Progress) {
	label := fmt.Sprintf("%s, epoch %d of %d", p.Stage, p.Epoch, p.Epochs)
	switch {
	case p.Note != "":
		bar.say("%s", p.Note)
	case p.HeldOut > 0:
		bar.say("%s: loss %.4f, error factor %.3f on files left out", label, p.Loss, p.HeldOut)
	case p.Loss > 0:
		bar.say("%s: loss %.4f", label, p.Loss)
	default:
		bar.update(label, p.Step, p.Steps)
	}
}
