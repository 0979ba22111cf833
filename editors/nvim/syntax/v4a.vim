" Highlighting for V4A patches.
if exists("b:current_syntax")
  finish
endif

syntax match v4aAdded /^+.*/
syntax match v4aRemoved /^-.*/
syntax match v4aMarker /^@@.*/
syntax match v4aKeyword /^\*\*\* \%(Begin Patch\|End Patch\|End of File\)\s*$/
syntax match v4aKeyword /^\*\*\* \%(\%(Add\|Delete\|Update\) File\|Move to\):/ nextgroup=v4aPath skipwhite
syntax match v4aPath /\S.*/ contained

highlight default link v4aAdded Added
highlight default link v4aRemoved Removed
highlight default link v4aMarker Function
highlight default link v4aKeyword Keyword
highlight default link v4aPath Directory

let b:current_syntax = "v4a"
