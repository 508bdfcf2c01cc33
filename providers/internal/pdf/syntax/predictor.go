package syntax

// undoPredictor reverses TIFF's or PNG's row filters, for the one-byte samples of streams that are not images.
func undoPredictor(data []byte, parameters Value) []byte {
	const tiff, png, fromLeft = 2, 10, 1
	predictor := parameters.Key("Predictor").Int()
	if predictor != tiff && predictor < png {
		return data
	}
	step := min(max(parameters.Key("Colors").Int(), 1), 32)
	width := min(step*min(max(parameters.Key("Columns").Int(), 1), len(data)), len(data))
	out, above := make([]byte, 0, len(data)), make([]byte, width)
	for len(data) > 0 {
		filter := byte(fromLeft)
		if predictor != tiff {
			filter, data = data[0], data[1:]
		}
		start, size := len(out), min(width, len(data))
		out, data = append(out, data[:size]...), data[size:]
		row := out[start:]
		for i := range row {
			var left, corner byte
			if i >= step {
				left, corner = row[i-step], above[i-step]
			}
			switch filter {
			case fromLeft:
				row[i] += left
			case 2:
				row[i] += above[i]
			case 3:
				row[i] += byte((int(left) + int(above[i])) / 2)
			case 4:
				row[i] += paeth(left, above[i], corner)
			}
		}
		above = row
	}
	return out
}

func paeth(left, above, corner byte) byte {
	distance := func(c byte) int {
		d := int(left) + int(above) - int(corner) - int(c)
		return max(d, -d)
	}
	switch {
	case distance(left) <= min(distance(above), distance(corner)):
		return left
	case distance(above) <= distance(corner):
		return above
	}
	return corner
}
