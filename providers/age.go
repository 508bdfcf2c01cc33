package providers

import (
	"fmt"
	"strings"
	"time"

	"github.com/itlightning/dateparse"
)

const day = 24 * time.Hour

var ageUnits = map[string]time.Duration{
	"second": time.Second, "minute": time.Minute, "hour": time.Hour, "day": day, "week": 7 * day, "month": 30 * day,
	"year": 365 * day,
}

// ageOf reads the dates that services give, and phrases such as "3 days ago".
func ageOf(published string) (age time.Duration, known bool) {
	var (
		count uint8
		unit  string
	)
	if _, err := fmt.Sscanf(published, "%d %s ago", &count, &unit); err == nil {
		length, known := ageUnits[strings.TrimSuffix(unit, "s")]
		return time.Duration(count) * length, known
	}
	date, err := dateparse.ParseStrict(published)
	if err != nil || date.Year() == 0 {
		return 0, false
	}
	if !strings.Contains(published, ":") {
		date = date.Add(day) // it may have appeared at the end of that day
	}
	return time.Since(date), true
}
