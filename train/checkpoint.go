package train

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"encoding/gob"
	"errors"
	"fmt"
	"io/fs"
	"math"

	"github.com/loopcast/loopcast/internal/base/files"
)

// state is all that changes during training. A checkpoint is its digest followed by its gob.
type state struct {
	// Fingerprint identifies the data and the options.
	Fingerprint  [sha256.Size]byte
	Stage, Epoch int
	// Base is the network from which the stage started, Current is as it is now, and Best as it was after BestEpoch.
	Base, Current, Best []byte
	BestError           float64
	BestEpoch           int
	Steps               uint64
	Moments             []float32
	// Offsets holds the logarithm of each sitting's factor.
	Offsets []float64
	Held    []held
}

const (
	checkpointVersion  = 2
	maxCheckpointBytes = 1 << 32
)

// resume sets the state: from the checkpoint, if there is one for this very run.
func (s *session) resume() (err error) {
	if s.Base, err = s.weights(); err != nil {
		return err
	}
	s.Fingerprint = s.fingerprint()
	if s.Checkpoint == "" {
		return nil
	}
	data, err := files.Read(s.Checkpoint, maxCheckpointBytes)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	var saved state
	body := data[min(len(data), sha256.Size):]
	switch digest := sha256.Sum256(body); {
	case !bytes.HasPrefix(data, digest[:]) || gob.NewDecoder(bytes.NewReader(body)).Decode(&saved) != nil:
		s.report(Progress{Note: s.Checkpoint + " is damaged, so training starts afresh"})
	case saved.Fingerprint != s.Fingerprint:
		s.report(Progress{Note: s.Checkpoint + " is for other data or options, so training starts afresh"})
	default:
		s.state = saved
		s.report(Progress{Note: fmt.Sprintf("resuming from %s, after epoch %d", s.Checkpoint, s.Epoch)})
	}
	return nil
}

// fingerprint takes in the analytic times too, since they change when a device file is calibrated.
func (s *session) fingerprint() [sha256.Size]byte {
	text := fmt.Append(bytes.Clone(s.Base), checkpointVersion, s.about, s.Epochs, s.PretrainEpochs, s.Folds, s.Seed, s.Workers)
	for _, it := range s.items {
		if it.measured != nil {
			text = binary.LittleEndian.AppendUint64(text, math.Float64bits(it.measured.analytic))
		}
	}
	return sha256.Sum256(text)
}

func (s *session) save() error {
	if s.Checkpoint == "" {
		return nil
	}
	var body bytes.Buffer
	if err := gob.NewEncoder(&body).Encode(s.state); err != nil {
		return err
	}
	digest := sha256.Sum256(body.Bytes())
	return files.Write(s.Checkpoint, append(digest[:], body.Bytes()...))
}
