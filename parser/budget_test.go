package parser

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

func TestAPauseDoesNotUseUpTheBudget(t *testing.T) {
	g := newGrammar(cLanguage())
	defer g.close()
	g.text = []byte("void f(double *a) {" + strings.Repeat("a[0] = a[1] * (a[2] + 3);", 25000) + "}")
	pause := exec.Command("sh", "-c", fmt.Sprintf("sleep 0.15; kill -STOP %d; sleep 3.5; kill -CONT %[1]d", os.Getpid()))
	ended := make(chan error, 1)
	go func() { ended <- pause.Run() }()
	for len(ended) == 0 {
		tree, err := g.parseWithin(3 * time.Second)
		require.NoError(t, err)
		tree.Close()
	}
	require.NoError(t, <-ended)
}
