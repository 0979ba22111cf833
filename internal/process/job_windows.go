package process

import (
	"errors"
	"os"
	"os/exec"
	"unsafe"

	"golang.org/x/sys/windows"
)

// runTree runs cmd in a job object of its own, so that cancelling it also ends its children, even those whose
// parent has gone. Wrappers such as npx do their work in a child. With endsAll, no child outlives it in any case.
func runTree(cmd *exec.Cmd, endsAll bool) error {
	if err := checkFolder(cmd); err != nil {
		return err
	}
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return err
	}
	defer windows.CloseHandle(job) //nolint:errcheck // nothing can be done about it
	// The system closes the job if fixpack is killed, which is how editors end it on Windows.
	if err := setLimits(job, windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE); err != nil {
		return err
	}
	// It starts suspended, so that it has no child before it is in the job. In a group of
	// its own it does not get Ctrl-C, and so cannot seem to have failed because of that.
	cmd.SysProcAttr.CreationFlags = windows.CREATE_SUSPENDED | windows.CREATE_NEW_PROCESS_GROUP
	cmd.Cancel = func() error {
		_ = windows.TerminateJobObject(job, 1) // closing the job does it too
		return cmd.Process.Kill()              // it may not be in the job yet
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	if err := resumeIn(job, cmd.Process); err != nil {
		err = errors.Join(err, cmd.Process.Kill(), cmd.Wait())
		cmd.ProcessState = nil // it never ran
		return err
	}
	err = cmd.Wait()
	if !endsAll {
		_ = setLimits(job, 0) // a daemon that it started may stay, as on other systems
	}
	return err
}

// setLimits sets a job's flags. A child that asks to leave the job always may, since it would otherwise fail to start.
func setLimits(job windows.Handle, flags uint32) error {
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = flags | windows.JOB_OBJECT_LIMIT_BREAKAWAY_OK
	_, err := windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation, uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	return err
}

// ntResumeProcess takes the place of ResumeThread, for which Go keeps no handle.
var ntResumeProcess = windows.NewLazySystemDLL("ntdll.dll").NewProc("NtResumeProcess")

// resumeIn puts a suspended process in a job, and lets it run.
func resumeIn(job windows.Handle, suspended *os.Process) error {
	var err error
	handleErr := suspended.WithHandle(func(handle uintptr) {
		err = windows.AssignProcessToJobObject(job, windows.Handle(handle))
		if err != nil {
			return
		}
		if status, _, _ := ntResumeProcess.Call(handle); status != 0 {
			err = windows.NTStatus(status)
		}
	})
	return errors.Join(handleErr, err)
}
