package pictures

import "image"

// cellSize is zero, since the console does not say.
func cellSize() image.Point { return image.Point{} }
