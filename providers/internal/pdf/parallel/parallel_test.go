package parallel

import "testing"

func TestPanicReachesTheCaller(t *testing.T) {
	defer func() {
		if cause := recover(); cause != "page 7" {
			t.Errorf("recovered %v", cause)
		}
	}()
	For(t.Context(), 20, func(i int) {
		if i == 7 {
			panic("page 7")
		}
	})
}
