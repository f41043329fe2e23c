/* Runs each test whose name contains the argument in a process of its own. */
#include "criterion/criterion.h"

#include <stdbool.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

TestCase *test_cases;

static bool passes(const TestCase *test)
{
    pid_t child = fork();
    if (child == 0) {
        alarm(test->suite->timeout);
        if (test->suite->init)
            test->suite->init();
        if (test->init)
            test->init();
        test->body();
        _Exit(0);
    }
    int status = 0;
    if (child < 0 || waitpid(child, &status, 0) != child)
        return false;
    return test->signal ? WIFSIGNALED(status) && WTERMSIG(status) == test->signal : status == 0;
}

int main(int count, char **arguments)
{
    int failures = 0;
    for (const TestCase *test = test_cases; test; test = test->next) {
        if (count > 1 && !strstr(test->name, arguments[1]))
            continue;
        bool passed = passes(test);
        failures += !passed;
        (void)fprintf(stderr, "%s %s\n", passed ? "ok  " : "FAIL", test->name);
    }
    return failures != 0;
}
