package main

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/loopcast/loopcast/internal/project/review/gittest"
	"github.com/loopcast/loopcast/internal/testkit"
)

// browserTab is a page in headless Chromium, with what it has asked for and complained of.
type browserTab struct {
	t   *testing.T
	ctx context.Context

	mutex              sync.Mutex
	requests, messages []string
}

func newBrowserTab(t *testing.T) *browserTab {
	path, err := exec.LookPath("chromium")
	if err != nil && os.Getenv("LOOPCAST_REQUIRE_BROWSER") == "" {
		t.Skip("chromium is not on PATH")
	}
	require.NoError(t, err)
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.DisableGPU, chromedp.Flag("disable-quic", true),
		chromedp.Flag("disable-component-update", true), chromedp.Flag("hide-scrollbars", true), chromedp.Flag("no-sandbox", os.Geteuid() == 0))
	ctx, stop := context.WithTimeout(context.Background(), time.Minute)
	t.Cleanup(stop)
	ctx, stop = chromedp.NewExecAllocator(ctx, options...)
	t.Cleanup(stop)
	ctx, stop = chromedp.NewContext(ctx)
	t.Cleanup(stop)
	tab := &browserTab{t: t, ctx: ctx}
	require.NoError(t, chromedp.Listen(ctx, func(event any) {
		tab.mutex.Lock()
		defer tab.mutex.Unlock()
		switch e := event.(type) {
		case *network.EventRequestWillBeSent:
			if !strings.HasPrefix(e.Request.URL, "data:") {
				tab.requests = append(tab.requests, e.Request.URL)
			}
		case *log.EventEntryAdded:
			tab.messages = append(tab.messages, e.Entry.Text)
		case *runtime.EventConsoleAPICalled:
			tab.messages = append(tab.messages, "console call")
		case *runtime.EventExceptionThrown:
			tab.messages = append(tab.messages, e.ExceptionDetails.Text)
		}
	}))
	return tab
}

// open shows a page, and returns the requests other than its own, and the console's messages.
func (tab *browserTab) open(page, scheme string, width, height int64) (requests, messages []string) {
	address := "file://" + filepath.Join(testkit.Write(tab.t, tab.t.TempDir(), gittest.Files{"page.html": page}), "page.html")
	_, err := chromedp.Call(tab.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}})
	require.NoError(tab.t, err)
	require.NoError(tab.t, chromedp.Do(tab.ctx, chromedp.EmulateViewport(width, height), chromedp.Navigate(address)))
	require.Equal(tab.t, "complete", evaluateIn[string](tab, "document.readyState"))
	tab.mutex.Lock()
	defer tab.mutex.Unlock()
	requests, messages, tab.requests, tab.messages = tab.requests, tab.messages, nil, nil
	return slices.DeleteFunc(requests, func(request string) bool { return request == address }), messages
}

func evaluateIn[T any](tab *browserTab, script string) T {
	value, err := chromedp.Run(tab.ctx, chromedp.Evaluate[T](script))
	require.NoError(tab.t, err, script)
	return value
}

func advicePage(t *testing.T, dir string, args ...string) string {
	result := callIn(t, dir, append([]string{"advise", "--format", "html"}, args...)...)
	require.Zero(t, result.status, result.stderr)
	return result.stdout
}

// leastContrast finds the lowest WCAG contrast of any text with the backgrounds behind it.
const leastContrast = `(() => {
	const parts = colour => colour.match(/[\d.]+/g).map(Number);
	const back = e => { if (!e) return [255, 255, 255];
		const [r, g, b, a = 1] = parts(getComputedStyle(e).backgroundColor), under = back(e.parentElement);
		return [r, g, b].map((x, i) => a * x + (1 - a) * under[i]); };
	const light = c => [.2126, .7152, .0722].reduce((sum, w, i) => sum + w * ((c[i] / 255 + .055) / 1.055) ** 2.4, .05);
	const texts = [...document.body.querySelectorAll(':not(title)')].filter(e => [...e.childNodes].some(n => n.nodeType == 3 && n.data.trim()));
	return Math.min(...texts.map(e => {
		const ratio = light(parts(getComputedStyle(e)[e instanceof SVGElement ? 'fill' : 'color'])) / light(back(e));
		return Math.max(ratio, 1 / ratio); }));
})()`

func TestPageInBrowser(t *testing.T) {
	tab := newBrowserTab(t)
	requests, messages := tab.open(`<img src="absent.png"><script>console.error("seen")</script>`, "light", 800, 600)
	require.Len(t, requests, 1, "the test must be able to see a request")
	require.Contains(t, messages, "console call", "and a message")

	const markup = `</pre></svg><img src=x><script>alert(1)</script>`
	const name = `"><img src=x onerror=alert(1)>.c`
	dir := testkit.Write(t, t.TempDir(), gittest.Files{
		"matmul.c": testkit.Read(t, testkit.Path("examples", "matmul.c")),
		name:       "#include \"<b>.h\"\n" + strings.Repeat("// far from any loop\n", 30) + gittest.Racy + strings.Replace(gittest.Swapped, "j++)", "j++) // "+markup, 1),
	})
	page, backgrounds := advicePage(t, dir, "."), map[string]bool{}
	for _, view := range []struct {
		scheme string
		width  int64
	}{{"light", 1200}, {"dark", 1200}, {"dark", 380}} {
		requests, messages := tab.open(page, view.scheme, view.width, 900)
		assert.Empty(t, requests)
		assert.Empty(t, messages)
		assert.GreaterOrEqual(t, evaluateIn[float64](tab, leastContrast), 4.5, view)
		assert.LessOrEqual(t, evaluateIn[int64](tab, "document.documentElement.scrollWidth"), view.width)
		backgrounds[evaluateIn[string](tab, "getComputedStyle(document.body).backgroundColor")] = true
	}
	assert.Len(t, backgrounds, 2)

	count := func(selector string) int {
		return evaluateIn[int](tab, "document.querySelectorAll(`"+selector+"`).length")
	}
	assert.Zero(t, count("script, img, [onerror], p.fault b"))
	assert.Equal(t, 3, count("section.region"))
	assert.Equal(t, 3, count(".overview a"))
	for _, part := range []string{".source .h4", ".source details", ".track b", ".bar span", "svg[aria-label=Roofline] polyline",
		"svg[aria-label='Runtime against size'] .mark", ".patch .added", ".loops .loops .loops", "section .fault"} {
		assert.Positive(t, count(part), part)
	}
	assert.True(t, evaluateIn[bool](tab, `[...document.links].every(a => document.querySelector(a.getAttribute("href")))`), "every link leads to a place in the page")
	text := evaluateIn[string](tab, "document.body.textContent")
	for _, want := range []string{markup, name, "1,073,741,824 iterations", "pays from n ≈", "every thread writes the shared variable s"} {
		assert.Contains(t, text, want)
	}
	assert.NotRegexp(t, `NaN|Inf\b|ZgotmplZ`, page)

	// The README's picture is made here, so that it shows a page that passed.
	if path := os.Getenv("LOOPCAST_PICTURE"); path != "" {
		tab.open(advicePage(t, dir, "matmul.c"), "light", 1100, 900)
		height := evaluateIn[int64](tab, `Math.ceil(document.querySelector(".patch").getBoundingClientRect().bottom) + 10`)
		require.NoError(t, chromedp.Do(tab.ctx, chromedp.EmulateViewport(1100, height)))
		picture, err := chromedp.Run(tab.ctx, chromedp.CaptureScreenshot())
		require.NoError(t, err)
		require.NoError(t, os.WriteFile(path, picture, 0o644))
	}
}

func TestPageOfOddCode(t *testing.T) {
	for text, want := range map[string]string{
		"int x;\nint f(void) { return x; }\n":                                     "No loops.",
		"void f(int *a) { for (int i = 0; i < 0; i++) a[i] = 0; }":                "0 trips",
		"void f(int *a) { while (*a) a++; }":                                      "not parallel",
		strings.Replace(gittest.Wave, "  for", "  // loopcast: ignore\n  for", 1): "ignored by a comment",
	} {
		page := advicePage(t, testkit.Write(t, t.TempDir(), gittest.Files{"k.c": text}), "k.c")
		assert.Contains(t, page, want)
		assert.NotRegexp(t, `NaN|Inf\b|ZgotmplZ|Best:`, page)
	}
}
