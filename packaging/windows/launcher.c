/* eyesign.exe and eyesign-window.exe. Python runs inside them, so that the taskbar, the firewall
   and the camera's privacy page all name eyesign, and a process's number is the watcher's own. */
#include <stdlib.h>
#include <string.h>

__declspec(dllimport) int Py_Main(int count, wchar_t **arguments);

int wmain(int count, wchar_t **given)
{
    /* -I ignores any other Python on the computer, and the working directory. */
    wchar_t *own[] = {given[0], L"-I", L"-X", L"utf8", L"-c", L"import start; start.main()"};
    int owned = sizeof own / sizeof *own;
    wchar_t **all = calloc(owned + count, sizeof *all);
    if (!all)
        return 1;
    memcpy(all, own, sizeof own);
    memcpy(all + owned, given + 1, (count - 1) * sizeof *all);
    return Py_Main(owned + count - 1, all);
}
