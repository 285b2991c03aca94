; The installer. build.py defines APP (the folder to install), ICON, VERSION, SIZE_KB and OUT.
;
; The journal is in $LOCALAPPDATA\eyesign, which nothing here touches. The new app is unpacked and
; checked beside the old one, which goes on watching, and then takes its place by a rename.

; Debian's NSIS can make a 64-bit installer, which Wine runs without its 32-bit half.
!if /FileExists "${NSISDIR}/Stubs/zlib-amd64-unicode"
    Target amd64-unicode
!else
    Unicode true
!endif
; LZMA would save a quarter of the size, and take several times as long to pack and to unpack.
SetCompressor zlib
Name eyesign
OutFile "${OUT}"
RequestExecutionLevel user
ManifestDPIAware true
BrandingText "eyesign ${VERSION}"
AllowSkipFiles off

!include LogicLib.nsh
!include MUI2.nsh
!include WinVer.nsh

!define FOLDER "$LOCALAPPDATA\Programs\eyesign"
!define WINDOW "$INSTDIR\app\eyesign-window.exe"
!define WINDOWS_KEY "Software\Microsoft\Windows\CurrentVersion"
!define OWN_KEY "${WINDOWS_KEY}\Uninstall\eyesign"

Var WasRunning

!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_WELCOMEPAGE_TEXT "$(Welcome)"
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!define MUI_FINISHPAGE_RUN
!define MUI_FINISHPAGE_RUN_FUNCTION Open
!define MUI_PAGE_CUSTOMFUNCTION_PRE SkipIfOpen
!insertmacro MUI_PAGE_FINISH
!define MUI_UNCONFIRMPAGE_TEXT_TOP "$(JournalStays)"
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English
!insertmacro MUI_LANGUAGE Japanese

!macro Text name english japanese
    LangString ${name} ${LANG_ENGLISH} "${english}"
    LangString ${name} ${LANG_JAPANESE} "${japanese}"
!macroend
!insertmacro Text Welcome \
    "eyesign watches for strong eye closure and alerts you. It is an aid, not a medical device, and is for non-commercial use only.$\n$\nIt will be installed for you alone, with no administrator's password. If you have it already, your journal and settings are kept." \
    "eyesign は強い閉眼を見守り、お知らせします。医療機器ではなく補助のための道具で、非営利目的に限り使用できます。$\n$\nこのユーザーだけにインストールします。管理者のパスワードは不要です。すでにお使いの場合、記録と設定はそのまま残ります。"
!insertmacro Text JournalStays \
    "eyesign will be removed. Your journal, settings and clips stay on this computer." \
    "eyesign を削除します。記録、設定、クリップはこのコンピューターに残ります。"
!insertmacro Text TooOld \
    "eyesign needs Windows 10 or 11." \
    "eyesign には Windows 10 または 11 が必要です。"
!insertmacro Text Busy \
    "eyesign is already being installed or removed." \
    "eyesign のインストールまたは削除がすでに進行中です。"
!insertmacro Text Checking \
    "Checking that eyesign runs on this computer. This can take a minute." \
    "このコンピューターで動作するか確認しています。1 分ほどかかることがあります。"
!insertmacro Text CannotRun \
    "eyesign cannot run on this computer, so nothing was changed. The N editions of Windows first need Microsoft's Media Feature Pack." \
    "このコンピューターでは eyesign を実行できないため、何も変更していません。Windows の N エディションでは、先に Microsoft の Media Feature Pack が必要です。"
!insertmacro Text WillPause \
    "eyesign is open. It will close for a moment and open again. Until it does, nobody is watched." \
    "eyesign が開いています。いったん閉じてから、もう一度開きます。その間は見守りが止まります。"
!insertmacro Text WillStop \
    "eyesign is open. It will close, and nobody will be watched." \
    "eyesign が開いています。終了すると、見守りは止まります。"
!insertmacro Text InUse \
    "Another program is using eyesign's files, so nothing was changed. Restart the computer and try again." \
    "ほかのプログラムが eyesign のファイルを使用しているため、何も変更していません。コンピューターを再起動してから、もう一度お試しください。"

; Runs steps.py in that copy of the app, with no console. $0 is its status, and $1 what it printed.
!macro Step copy arguments
    nsExec::ExecToStack '"$INSTDIR\${copy}\python.exe" -I "$INSTDIR\${copy}\steps.py" ${arguments}'
    Pop $0
    Pop $1
!macroend

!macro Begin
    ; The folder is fixed, since all that is in it gets deleted.
    StrCpy $INSTDIR "${FOLDER}"
    System::Call 'kernel32::CreateMutex(p 0, i 0, t "eyesign-setup") p .r0 ?e'
    Pop $0
    ${If} $0 = 183 ; ERROR_ALREADY_EXISTS
        MessageBox MB_ICONSTOP "$(Busy)" /SD IDOK
        Abort
    ${EndIf}
!macroend

; Moves a folder whole or not at all, and sets the error flag if not. A virus scanner may hold one
; of its files for a while.
!macro Move from to
    ${For} $2 1 30
        ClearErrors
        Rename "$INSTDIR\${from}" "$INSTDIR\${to}"
        ${IfNot} ${Errors}
            ${Break}
        ${EndIf}
        Sleep 500
        SetErrors
    ${Next}
!macroend

Function .onInit
    ${IfNot} ${AtLeastWin10}
        MessageBox MB_ICONSTOP "$(TooOld)" /SD IDOK
        Abort
    ${EndIf}
    !insertmacro Begin
FunctionEnd

Function Open
    Exec '"${WINDOW}"'
FunctionEnd

Function SkipIfOpen
    ${If} $WasRunning == yes
        Abort
    ${EndIf}
FunctionEnd

Function .onInstFailed
    SetOutPath "$PROFILE"
    RMDir /r "$INSTDIR\new"
    RMDir "$INSTDIR"
FunctionEnd

Section
    RMDir /r "$INSTDIR\new"
    RMDir /r "$INSTDIR\old"
    SetOutPath "$INSTDIR\new"
    File /r "${APP}/*"
    ; A folder in which a program was started cannot be moved. The shortcut starts here too.
    SetOutPath "$PROFILE"

    DetailPrint "$(Checking)"
    !insertmacro Step new check
    ${If} $0 != 0
        MessageBox MB_ICONSTOP "$(CannotRun)$\n$\n$1" /SD IDOK
        Abort
    ${EndIf}

    !insertmacro Step new 'find "$INSTDIR\app"'
    ${If} $0 == 0
        ${If} ${Cmd} `MessageBox MB_OKCANCEL|MB_ICONEXCLAMATION "$(WillPause)" /SD IDOK IDCANCEL`
            Abort
        ${EndIf}
        StrCpy $WasRunning yes
        !insertmacro Step new 'stop "$INSTDIR\app"'
    ${EndIf}

    ClearErrors
    ${If} ${FileExists} "$INSTDIR\app\*.*"
        !insertmacro Move app old
    ${EndIf}
    ${IfNot} ${Errors}
        !insertmacro Move new app
    ${EndIf}
    ; One version or the other is in place before watching goes on.
    ${IfNot} ${FileExists} "$INSTDIR\app\*.*"
        !insertmacro Move old app
    ${EndIf}
    ${If} $WasRunning == yes
        Call Open
    ${EndIf}
    ${If} ${FileExists} "$INSTDIR\new\*.*"
        MessageBox MB_ICONSTOP "$(InUse)" /SD IDOK
        Abort
    ${EndIf}

    WriteUninstaller "$INSTDIR\uninstall.exe"
    CreateShortcut "$SMPROGRAMS\eyesign.lnk" "${WINDOW}"
    WriteRegStr HKCU "${OWN_KEY}" DisplayName eyesign
    WriteRegStr HKCU "${OWN_KEY}" DisplayVersion "${VERSION}"
    WriteRegStr HKCU "${OWN_KEY}" DisplayIcon "${WINDOW}"
    WriteRegStr HKCU "${OWN_KEY}" UninstallString '"$INSTDIR\uninstall.exe"'
    WriteRegDWORD HKCU "${OWN_KEY}" EstimatedSize ${SIZE_KB}
    WriteRegDWORD HKCU "${OWN_KEY}" NoModify 1
    WriteRegDWORD HKCU "${OWN_KEY}" NoRepair 1
    SetDetailsPrint none
    RMDir /r "$INSTDIR\old"
SectionEnd

Function un.onInit
    !insertmacro Begin
FunctionEnd

Section Uninstall
    SetOutPath "$PROFILE"
    !insertmacro Step app 'find "$INSTDIR\app"'
    ${If} $0 == 0
        ${If} ${Cmd} `MessageBox MB_OKCANCEL|MB_ICONEXCLAMATION "$(WillStop)" /SD IDOK IDCANCEL`
            Abort
        ${EndIf}
        !insertmacro Step app 'stop "$INSTDIR\app"'
    ${EndIf}
    RMDir /r "$INSTDIR\old"
    ClearErrors
    ${If} ${FileExists} "$INSTDIR\app\*.*"
        !insertmacro Move app old
    ${EndIf}
    ${If} ${Errors}
        MessageBox MB_ICONSTOP "$(InUse)" /SD IDOK
        Abort
    ${EndIf}
    DeleteRegValue HKCU "${WINDOWS_KEY}\Run" eyesign
    Delete "$SMPROGRAMS\eyesign.lnk"
    SetDetailsPrint none
    RMDir /r "$INSTDIR"
    SetDetailsPrint both
    DeleteRegKey HKCU "${OWN_KEY}"
SectionEnd
