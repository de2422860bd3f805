package pdf

import (
	"context"
	"errors"
	"io"
	"os"
	"runtime"

	"mcp-mail/internal/extract/format"

	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"
)

// maxMemory is within the child's. PDFium needs twice a stream's size to inflate it.
const maxMemory = 2 * format.MaxInflated

// Engine is PDFium in a WebAssembly sandbox, with no files and no network.
// It lasts as long as the child process.
type Engine struct {
	pdfium.Pdfium
	IsCached bool // its code is kept for the next start
	memory   *engineMemory
}

// Start compiles the engine, or loads the code that an earlier start left in codeDir.
func Start(codeDir string) (*Engine, error) {
	const features = api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling
	config := wazero.NewRuntimeConfig().WithCoreFeatures(features).WithDebugInfoEnabled(false)
	if cache, err := openCodeCache(codeDir); err == nil {
		if engine, err := newEngine(config.WithCompilationCache(cache)); err == nil {
			engine.IsCached = true
			return engine, nil
		}
		_ = os.RemoveAll(codeDir) // damaged code would fail every later start too
	}
	return newEngine(config)
}

// openCodeCache insists on a private directory, since what it holds is run.
func openCodeCache(dir string) (wazero.CompilationCache, error) {
	if err := errors.Join(os.MkdirAll(dir, 0o700), os.Chmod(dir, 0o700)); err != nil {
		return nil, err
	}
	return wazero.NewCompilationCacheWithDir(dir)
}

func newEngine(config wazero.RuntimeConfig) (*Engine, error) {
	// These pages cost nothing until they are used.
	memory := &engineMemory{reserved: make([]byte, maxMemory)}
	ctx := experimental.WithCompilationWorkers(context.Background(), min(runtime.NumCPU(), 4))
	allocate := func(_, _ uint64) experimental.LinearMemory { return memory }
	ctx = experimental.WithMemoryAllocator(ctx, experimental.MemoryAllocatorFunc(allocate))
	pool, err := webassembly.Init(webassembly.Config{
		Context:       ctx,
		MaxTotal:      1,
		RuntimeConfig: config,
		FSConfig:      wazero.NewFSConfig(), // the default mounts the whole disk
		Stdout:        io.Discard,
		Stderr:        io.Discard,
	})
	if err != nil {
		return nil, err
	}
	instance, err := pool.GetInstanceWithContext(ctx)
	return &Engine{Pdfium: instance, memory: memory}, err
}

// engineMemory grows in place, where the default would copy and need three times the room.
type engineMemory struct {
	reserved  []byte
	exhausted bool
}

func (m *engineMemory) Reallocate(size uint64) []byte {
	if size > maxMemory {
		m.exhausted = true
		return nil
	}
	return m.reserved[:size]
}

func (*engineMemory) Free() {}
