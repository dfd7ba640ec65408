//go:build !purego

package lines

import "testing"

func TestSlowerKernelsToo(t *testing.T) {
	all := kernels
	defer func() { kernels = all }()
	for n := range all {
		kernels = all[:n]
		TestVectorAndPortableIndexAgreeWithALoop(t)
	}
}
