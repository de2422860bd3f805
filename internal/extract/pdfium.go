package extract

import (
	"context"
	"errors"
	"io"
	"os"
	"runtime"

	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"
)

// pdfEngine is PDFium in a WebAssembly sandbox, with no files and no network.
// It lasts as long as the child process.
type pdfEngine struct {
	pdfium.Pdfium
	memory *pdfMemory
}

func startPDFium(codeDir string) (*pdfEngine, error) {
	config := wazero.NewRuntimeConfig().WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling).WithDebugInfoEnabled(false)
	if cache, err := openCodeCache(codeDir); err == nil {
		if engine, err := newPDFEngine(config.WithCompilationCache(cache)); err == nil {
			return engine, nil
		}
		_ = os.RemoveAll(codeDir) // damaged code would fail every later start too
	}
	return newPDFEngine(config)
}

// openCodeCache insists on a private directory, since what it holds is run.
func openCodeCache(dir string) (wazero.CompilationCache, error) {
	if err := errors.Join(os.MkdirAll(dir, 0o700), os.Chmod(dir, 0o700)); err != nil {
		return nil, err
	}
	return wazero.NewCompilationCacheWithDir(dir)
}

func newPDFEngine(config wazero.RuntimeConfig) (*pdfEngine, error) {
	// Reserved first, while the heap is fresh: its pages then cost nothing until they are used.
	memory := &pdfMemory{reserved: make([]byte, maxPDFMemory)}
	ctx := experimental.WithCompilationWorkers(context.Background(), min(runtime.NumCPU(), 4))
	ctx = experimental.WithMemoryAllocator(ctx, experimental.MemoryAllocatorFunc(func(_, _ uint64) experimental.LinearMemory { return memory }))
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
	return &pdfEngine{Pdfium: instance, memory: memory}, err
}

// pdfMemory grows in place, where the default would copy and need three times the room.
type pdfMemory struct {
	reserved  []byte
	exhausted bool
}

func (m *pdfMemory) Reallocate(size uint64) []byte {
	if size > maxPDFMemory {
		m.exhausted = true
		return nil
	}
	return m.reserved[:size]
}

func (*pdfMemory) Free() {}
