/* Looking at a page in headless Chromium, which must be on the PATH. */
#ifndef TESTS_SUPPORT_BROWSER_H
#define TESTS_SUPPORT_BROWSER_H

/* Opens a copy of the page, made beside it. When it has loaded, runs `script` as the body of a
 * JavaScript function, and returns that function's result as text, which lasts until the next
 * command finishes. Anything on the console fails the test: an exception, or a refused load. */
const char *browse(const char *page, const char *script);

#endif
