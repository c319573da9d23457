package cli

import (
	"encoding/json"
	"os/exec"
	"reflect"
	"testing"
)

func TestTheTunedCommandRepeatsTheScores(t *testing.T) {
	for _, args := range [][]string{{"sunspots", "--horizon", "2", "--past", "8"}, {"loops", "--cases", "40"}} {
		first := report(t, "", append([]string{"tune", "--trials", "16"}, args...)...)
		if len(first["tuning"].(map[string]any)["changes"].(map[string]any)) == 0 {
			t.Errorf("%v: nothing beat the defaults", args)
		}
		out, err := exec.Command("sh", "-c", first["command"].(string)+" --json --threads 1").Output()
		var second map[string]any
		if err != nil || json.Unmarshal(out, &second) != nil || !reflect.DeepEqual(first["test"], second["test"]) {
			t.Errorf("%s: %v, with the scores %v and then %v", first["command"], err, first["test"], second["test"])
		}
	}
}
