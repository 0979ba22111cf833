package suppress

import (
	"slices"
	"strings"

	"github.com/fixpack/fixpack/internal/lazy"
)

var (
	nosecComment = lazy.Regexp(`#\s*nosec([^#]*)`)
	nosecWord    = lazy.Regexp(`\w+`)
	// Bandit's codes run from B100. Those below are flake8-bugbear's.
	banditCode = lazy.Regexp(`^B[1-9][0-9][0-9]$`)
)

// banditNames gives the codes of the tests that we share with Bandit.
var banditNames = map[string]string{
	"assert_used":             "B101",
	"exec_used":               "B102",
	"request_without_timeout": "B113",
	"eval":                    "B307",
}

// otherBanditNames are needed to tell "# nosec pickle", which names one test, from "# nosec trusted", which names none.
var otherBanditNames = strings.Fields(`
	any_other_function_with_shell_equals_true cipher_modes ciphers django_extra_used django_mark_safe django_rawsql_used
	flask_debug_true ftplib hardcoded_bind_all_interfaces hardcoded_password_default hardcoded_password_funcarg
	hardcoded_password_string hardcoded_sql_expressions hardcoded_tmp_directory hashlib_insecure_functions
	huggingface_unsafe_download import_ftplib import_httpoxy import_pickle import_pycrypto import_pyghmi import_subprocess
	import_telnetlib import_xml_etree import_xml_expat import_xml_minidom import_xml_pulldom import_xml_sax
	import_xmlrpclib jinja2_autoescape_false linux_commands_wildcard_injection logging_config_insecure_listen mark_safe
	markupsafe_markup_xss marshal md5 mktemp_q paramiko_calls pickle pytorch_load random request_with_no_cert_validation
	set_bad_file_permissions snmp_insecure_version snmp_weak_cryptography ssh_no_host_key_verification
	ssl_with_bad_defaults ssl_with_bad_version ssl_with_no_version start_process_with_a_shell start_process_with_no_shell
	start_process_with_partial_path subprocess_popen_with_shell_equals_true subprocess_without_shell_equals_true
	tarfile_unsafe_members telnetlib trojansource try_except_continue try_except_pass unverified_context urllib_urlopen
	use_of_mako_templates weak_cryptographic_key xml_bad_ElementTree xml_bad_cElementTree xml_bad_expatbuilder
	xml_bad_expatreader xml_bad_minidom xml_bad_pulldom xml_bad_sax yaml_load
`)

var banditForm = &form{tool: "Bandit", reasonMark: "  # "}

// readBandit reads "# nosec". It counts on any line of a call or statement. Tests may be
// named anywhere in the words after it; if none is, it silences all of Bandit's.
func readBandit(s *source) []directive {
	var found []directive
	for c := range s.commentsWith("nosec") {
		match := nosecComment().FindStringSubmatchIndex(c.text)
		if match == nil {
			continue
		}
		var tests []string
		end := match[2] // of the tests that open the words; a reason may follow those
		for word, wordEnd := range matchesIn(nosecWord(), c.text[match[2]:match[3]]) {
			test, isTest := banditTest(word[0])
			if !isTest {
				continue
			}
			tests = append(tests, test)
			if strings.Trim(c.text[end:match[2]+wordEnd], " \t:,([") == word[0] {
				end = match[2] + wordEnd
			}
		}
		selects := withAlias(tests...)
		if tests == nil {
			selects = withAliasThat(banditCode().MatchString)
		}
		found = append(found, directive{spelling: c.spelling(banditForm, tests, end), selects: selects, kind: anyLine, span: s.lineSpan(c.line, c.line)})
	}
	return found
}

// banditTest reports whether word names a test. It returns the code of one that we share with Bandit, and else the word.
func banditTest(word string) (test string, ok bool) {
	if code, shared := banditNames[word]; shared {
		return code, true
	}
	return word, banditCode().MatchString(word) || slices.Contains(otherBanditNames, word)
}
