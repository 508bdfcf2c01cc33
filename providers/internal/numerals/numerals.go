// Package numerals writes the numbers of pages and list items in the styles that documents use.
package numerals

import (
	"strconv"
	"strings"
)

// largest is the last number that has a Roman numeral. Beyond it, and below 1, both styles give digits.
const largest = 3999

// Roman writes a number in small Roman numerals.
func Roman(number int) (text string) {
	if number < 1 || number > largest {
		return strconv.Itoa(number)
	}
	values := []int{1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1}
	for i, symbol := range strings.Fields("m cm d cd c xc l xl x ix v iv i") {
		text += strings.Repeat(symbol, number/values[i])
		number %= values[i]
	}
	return text
}

// Letters counts from a to z, then from aa to zz, and so on.
func Letters(number int) string {
	if number < 1 || number > largest {
		return strconv.Itoa(number)
	}
	return strings.Repeat(string(rune('a'+(number-1)%26)), (number-1)/26+1)
}
