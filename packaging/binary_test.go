package packaging_test

import (
	"bytes"
	"crypto/sha256"
	"debug/elf"
	"debug/macho"
	"debug/pe"
	"encoding/binary"
	"regexp"
	"slices"
	"testing"
)

// checkBinary checks that a binary is for its processor, and needs nothing that the system lacks.
func checkBinary(t *testing.T, to target, data []byte) {
	switch to.os {
	case "linux":
		checkELF(t, to, data)
	case "darwin":
		checkMachO(t, to, data)
	case "windows":
		checkPE(t, to, data)
	}
}

func checkELF(t *testing.T, to target, data []byte) {
	file, err := elf.NewFile(bytes.NewReader(data))
	check(t, err)
	if file.Machine != map[string]elf.Machine{"amd64": elf.EM_X86_64, "arm64": elf.EM_AARCH64}[to.arch] {
		t.Errorf("it is for %v", file.Machine)
	}
	// It is static, and stripped.
	for _, name := range []string{".interp", ".dynamic", ".symtab", ".debug_info"} {
		if file.Section(name) != nil {
			t.Errorf("it has the section %s", name)
		}
	}
}

func checkPE(t *testing.T, to target, data []byte) {
	file, err := pe.NewFile(bytes.NewReader(data))
	check(t, err)
	if file.Machine != map[string]uint16{"amd64": pe.IMAGE_FILE_MACHINE_AMD64, "arm64": pe.IMAGE_FILE_MACHINE_ARM64}[to.arch] {
		t.Errorf("it is for machine %#x", file.Machine)
	}
	if subsystem := file.OptionalHeader.(*pe.OptionalHeader64).Subsystem; subsystem != pe.IMAGE_SUBSYSTEM_WINDOWS_CUI {
		t.Errorf("it is for subsystem %d, and not for the console", subsystem)
	}
	symbols, err := file.ImportedSymbols()
	check(t, err)
	partOfWindows := regexp.MustCompile(`(?i):(kernel32|api-ms-win-crt-[\w-]+)\.dll$`)
	for _, symbol := range symbols {
		if !partOfWindows.MatchString(symbol) {
			t.Errorf("it imports %s", symbol)
		}
	}
}

func checkMachO(t *testing.T, to target, data []byte) {
	file, err := macho.NewFile(bytes.NewReader(data))
	check(t, err)
	if file.Cpu != map[string]macho.Cpu{"amd64": macho.CpuAmd64, "arm64": macho.CpuArm64}[to.arch] {
		t.Errorf("it is for %v", file.Cpu)
	}
	libraries, err := file.ImportedLibraries()
	check(t, err)
	partOfMacOS := regexp.MustCompile(`^(/usr/lib|/System/Library/Frameworks)/`)
	for _, library := range libraries {
		if !partOfMacOS.MatchString(library) {
			t.Errorf("it loads %s", library)
		}
	}
	const readOnly = 0x10 // SG_READ_ONLY
	if segment := file.Segment("__DATA_CONST"); segment != nil && segment.Flag&readOnly == 0 {
		t.Error("__DATA_CONST is not marked read-only, so recent versions of macOS will not load it")
	}
	if section := file.Section("__thread_vars"); section != nil && section.Addr%8 != 0 {
		t.Errorf("__thread_vars is at %#x, which is not aligned for pointers", section.Addr)
	}
	if to.arch == "arm64" {
		checkSignature(t, file, data)
	}
}

// checkSignature checks that the ad-hoc signature holds the hash of every page before it. Apple's processors run
// nothing else. The layouts are those of cs_blobs.h in Apple's kernel, and are big-endian.
func checkSignature(t *testing.T, file *macho.File, data []byte) {
	const loadCodeSignature, codeDirectoryMagic, adHoc, hashSHA256 = 0x1d, 0xfade0c02, 0x2, 2
	index := slices.IndexFunc(file.Loads, func(load macho.Load) bool { return file.ByteOrder.Uint32(load.Raw()) == loadCodeSignature })
	if index < 0 {
		t.Fatal("it is not signed")
	}
	start := file.ByteOrder.Uint32(file.Loads[index].Raw()[8:])
	var signature struct{ Magic, Length, Count, FirstType, FirstOffset uint32 }
	_, err := binary.Decode(data[start:], binary.BigEndian, &signature)
	check(t, err)

	blob := data[start+signature.FirstOffset:]
	var directory struct {
		Magic, Length, Version, Flags, HashOffset, IdentOffset, SpecialSlots, CodeSlots, CodeLimit uint32
		HashSize, HashType, Platform, PageBits                                                     uint8
	}
	_, err = binary.Decode(blob, binary.BigEndian, &directory)
	check(t, err)
	if directory.Magic != codeDirectoryMagic || directory.Flags&adHoc == 0 || directory.HashType != hashSHA256 || directory.CodeLimit != start {
		t.Fatalf("the signature at %d is not an ad-hoc one of all that comes before it: %+v", start, directory)
	}

	var hashes []byte
	for page := range slices.Chunk(data[:start], 1<<directory.PageBits) {
		sum := sha256.Sum256(page)
		hashes = append(hashes, sum[:]...)
	}
	if !bytes.Equal(hashes, blob[directory.HashOffset:][:directory.CodeSlots*sha256.Size]) {
		t.Error("the signature does not match the pages")
	}
}
