package anchors

import "testing"

func TestIntents(t *testing.T) {
	for request, want := range map[string]intent{
		"the bio isn't saved":                   reportsSymptom,
		"no token is issued":                    reportsSymptom,
		"search is slow":                        reportsSymptom,
		"저장이 안 돼요":                              reportsSymptom,
		"토큰이 발급되지 않는 문제":                        reportsSymptom,
		"do not log the token":                  0,
		"토큰을 기록하지 않게":                           0,
		"raise the page size":                   changesValue,
		"change the port from 80 to 8080":       changesValue,
		"시도 횟수를 3회로 변경":                         changesValue,
		"raise ValueError for an empty name":    0,
		"change the hash to sha256":             0,
		"시도 횟수를 로그로 남겨줘":                        0,
		"높이 계산":                                 0,
		"a password must have a digit":          statesRule,
		"check the e-mail domain at sign-up":    addsStep,
		"프로필 수정 시 자기소개 길이를 200자로 제한":            addsStep,
		"require a capital letter in passwords": statesRule | addsStep,
	} {
		if got := findIntent(request); got != want {
			t.Errorf("%s: got %04b, want %04b", request, got, want)
		}
	}
}
