package main

import (
	"bytes"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// process prepares a command in a process group of its own, so that it can be killed with its children.
func process(t *testing.T, dir string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), args[0], args[1:]...)
	cmd.Dir, cmd.Env, cmd.SysProcAttr = dir, append(os.Environ(), "TMPDIR="+t.TempDir()), &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	return cmd
}

// finishes runs a command that must end with a status, and returns what it wrote.
func finishes(t *testing.T, status int, cmd *exec.Cmd) (stdout, stderr string) {
	t.Helper()
	var out, said bytes.Buffer
	cmd.Stdout, cmd.Stderr = &out, &said
	err := cmd.Run()
	require.Equal(t, status, exitStatus(err), "%s: %v\n%s%s", strings.Join(cmd.Args, " "), err, &out, &said)
	return out.String(), said.String()
}

// killWhen starts a command, and kills it once something is true. The command must not end by itself.
func killWhen(t *testing.T, cmd *exec.Cmd, ready func() bool) {
	t.Helper()
	require.NoError(t, cmd.Start())
	ended := make(chan error, 1)
	go func() { ended <- cmd.Wait() }()
	for !ready() {
		select {
		case err := <-ended:
			require.FailNow(t, "the command ended by itself", "%v", err)
		case <-time.After(time.Millisecond):
		}
	}
	require.NoError(t, cmd.Cancel())
	require.EqualError(t, <-ended, "signal: killed")
}

// needTool skips a test without its tool, unless the environment says that the tool must be there.
func needTool(t *testing.T, name string) {
	t.Helper()
	_, err := exec.LookPath(name)
	if err != nil && os.Getenv("LOOPCAST_REQUIRE_TOOLS") == "" {
		t.Skip(err)
	}
	require.NoError(t, err)
}
