; Puts the folder of the `garment` command on the user's PATH, and takes it off again.
!include LogicLib.nsh
!include WinMessages.nsh
!include WordFunc.nsh

; Rewrites PATH without our folder, followed by ENDING. NSIS cuts long strings short, so a PATH that it cannot hold
; whole is left as it is.
!macro rewritePath ENDING
  Push $0
  Push $1
  Push $2
  ClearErrors
  ReadRegStr $0 HKCU "Environment" "Path"
  ${If} ${Errors}
    ; Either there is no such value, and the query fails too, or it is too long.
    System::Call 'advapi32::RegGetValueW(p 0x80000001, w "Environment", w "Path", i 0x1000FFFF, p 0, p 0, p 0) i .r1'
    ${If} $1 = 2
      StrCpy $1 0
    ${Else}
      StrCpy $1 ${NSIS_MAX_STRLEN}
    ${EndIf}
  ${Else}
    StrLen $1 "$0;;$INSTDIR\bin;;"
    IntOp $1 $1 + 1
  ${EndIf}
  ${If} $1 < ${NSIS_MAX_STRLEN}
    ${WordReplace} ";$0;" ";$INSTDIR\bin;" ";" "+" $2
    StrCpy $2 $2 -1
    StrCpy $2 "$2${ENDING}" "" 1
    ${If} $0 == ""
      StrCpy $2 "${ENDING}" "" 1
    ${EndIf}
    WriteRegExpandStr HKCU "Environment" "Path" $2
    SendMessage ${HWND_BROADCAST} ${WM_SETTINGCHANGE} 0 "STR:Environment" /TIMEOUT=2000
  ${EndIf}
  Pop $2
  Pop $1
  Pop $0
!macroend

!macro customInstall
  !insertmacro rewritePath ";$INSTDIR\bin"
!macroend

!macro customUnInstall
  !insertmacro rewritePath ""
!macroend
