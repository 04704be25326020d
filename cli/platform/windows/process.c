/* The console, threads and interrupts, on Windows. */
#include "platform/platform.h"
#include "text.h"

#include <signal.h>

/* Windows's shells leave "*.bvh" for the program to expand. This asks the C library to. */
extern int _dowildcard;
int _dowildcard = -1;

static UINT console_code_page;

static void restore_console(void) {
    fflush(NULL);
    SetConsoleOutputCP(console_code_page);
}

void prepare_process(void) {
    /* Output has the same bytes as on other systems. */
    _setmode(STDOUT_FILENO, O_BINARY);
    _setmode(STDERR_FILENO, O_BINARY);
    /* Unbuffered, the console would get the bytes of a character one by one. */
    setvbuf(stdout, NULL, _IOFBF, BUFSIZ);
    setvbuf(stderr, NULL, _IOFBF, BUFSIZ);
    console_code_page = GetConsoleOutputCP();
    if (SetConsoleOutputCP(CP_UTF8)) atexit(restore_console);
}

bool separates_folders(char letter) {
    return letter == '/' || letter == '\\';
}

bool errors_go_to_terminal(void) {
    DWORD mode;
    return GetConsoleMode(GetStdHandle(STD_ERROR_HANDLE), &mode);
}

int core_count(void) {
    SYSTEM_INFO system;
    GetSystemInfo(&system);
    return (int)system.dwNumberOfProcessors;
}

static volatile sig_atomic_t noted;

static void note(int number) {
    noted = number;
    signal(number, note); /* Windows resets a handler when it calls it. */
}

void interrupts_hold(void) {
    signal(SIGINT, note);
    signal(SIGBREAK, note);
}

bool interrupted(void) {
    return noted != 0;
}

void interrupts_release(void) {
    signal(SIGINT, SIG_DFL);
    signal(SIGBREAK, SIG_DFL);
    if (noted) exit((int)STATUS_CONTROL_C_EXIT);
}
