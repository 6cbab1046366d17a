#include "tests/support/browser.h"

#include "tests/support/command.h"

#include <stdio.h>
#include <unistd.h>

/* Chromium prints the final document. A comment is the one part of it that is not escaped. */
static const char PROBE[] =
    "<script>addEventListener('load', () => document.documentElement.replaceChildren("
    "new Comment('result:' + (() => {\n%s\n})())));</script>\n";

const char *browse(const char *page, const char *script)
{
    FILE *const probe = fopen("probe.html", "w");
    require(probe && fprintf(probe, PROBE, script) > 0 && !fclose(probe), "cannot write the probe");
    const finished f = expect_exit(
        0, shell("cat '%s' probe.html >'%s.copy.html' && HOME=$PWD/browser timeout 300 chromium "
                 "--headless --disable-gpu --disable-quic --no-first-run --disable-sync "
                 "--disable-background-networking --disable-component-update %s "
                 "--user-data-dir=browser --enable-logging=stderr --window-size=1400,900 "
                 "--dump-dom '%s.copy.html'",
                 page, page, geteuid() ? "" : "--no-sandbox", page));
    require(!strstr(f.err, ":CONSOLE"), "the page wrote to the console:\n%s", f.err);
    char *const result = strstr(f.out, "<!--result:"), *const end = strstr(f.out, "--></html>");
    require(result && end, "the script gave no result:\n%s", f.err);
    *end = '\0';
    return result + strlen("<!--result:");
}
