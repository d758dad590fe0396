package gnn

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"math"
)

// A model file is the magic, the format version and the header's length as
// 32-bit numbers, the header in JSON, the centre and the weights as 32-bit
// reals, and a CRC-32 of all that. Numbers are little-endian.
const (
	magic         = "LOOPCAST"
	formatVersion = 1
	prefixBytes   = len(magic) + 8
)

type header struct {
	Network Config          `json:"network"`
	About   json.RawMessage `json:"about"`
}

// Marshal writes the network as a file, with about, which is any JSON, to say what its inputs mean.
func (n *Network) Marshal(about json.RawMessage) ([]byte, error) {
	text, err := json.Marshal(header{n.config, about})
	if err != nil {
		return nil, err
	}
	order := binary.LittleEndian
	data := append(order.AppendUint32(order.AppendUint32([]byte(magic), formatVersion), uint32(len(text))), text...)
	for _, list := range [][]float32{n.centre, n.weights} {
		for _, x := range list {
			data = order.AppendUint32(data, math.Float32bits(x))
		}
	}
	return order.AppendUint32(data, crc32.ChecksumIEEE(data)), nil
}

// Unmarshal reads what Marshal wrote. It refuses a file that is damaged, or from a later release.
func Unmarshal(data []byte) (n *Network, about json.RawMessage, err error) {
	order := binary.LittleEndian
	if !bytes.HasPrefix(data, []byte(magic)) || len(data) < prefixBytes+4 {
		return nil, nil, errors.New("not a loopcast model")
	}
	body := data[:len(data)-4]
	if crc32.ChecksumIEEE(body) != order.Uint32(data[len(body):]) {
		return nil, nil, errors.New("the model is damaged or cut short: its checksum does not match")
	}
	if version := order.Uint32(data[len(magic):]); version != formatVersion {
		return nil, nil, fmt.Errorf("the model has format version %d, and this loopcast reads up to %d", version, formatVersion)
	}
	var h header
	length := int(order.Uint32(data[len(magic)+4:]))
	if length > len(body)-prefixBytes || json.Unmarshal(body[prefixBytes:prefixBytes+length], &h) != nil {
		return nil, nil, errors.New("the model's header is damaged")
	}
	if err := h.Network.check(); err != nil {
		return nil, nil, fmt.Errorf("the model's header is damaged: %w", err)
	}
	body = body[prefixBytes+length:]
	if _, size := h.Network.layout(); len(body) != 4*(size+h.Network.Features+h.Network.Context) {
		return nil, nil, errors.New("the model's weights do not match its header")
	}
	if n, err = allocate(h.Network); err != nil {
		return nil, nil, err
	}
	for _, list := range [][]float32{n.centre, n.weights} {
		for i := range list {
			bits := order.Uint32(body[4*i:])
			if list[i] = math.Float32frombits(bits); bits&exponentBits == exponentBits {
				return nil, nil, errors.New("the model holds weights that are not finite")
			}
		}
		body = body[4*len(list):]
	}
	n.refresh()
	return n, h.About, nil
}

const exponentBits = 0x7f800000
