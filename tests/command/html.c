/* The frame of every page, and its escaping, as a browser reads them. */
#include "report/html.h"
#include "tests/support/browser.h"
#include "tests/support/command.h"

#define NAME "</title></script><!--<img src=x onerror=alert(1)> \"'&amp; \\ \u00B5"

static void text_stays_text(void **state)
{
    (void)state;
    FILE *const out = fopen("page.html", "w");
    require(out, "cannot write the page");
    html_begin(out, NAME, &(embedded){(const unsigned char *)"p{width:7px}", 12});
    fputs("<p title='", out);
    html_text(out, NAME);
    fputs("'>", out);
    html_text(out, NAME);
    fputs("</p><script>const name = ", out);
    html_json_string(out, NAME "\n");
    fputs("</script>", out);
    html_end(out, NULL);
    assert_int_equal(fclose(out), 0);
    assert_string_equal(
        browse("page.html", "const p = document.querySelector('p');"
                            "return [document.title, p.title, p.textContent, name, p.offsetWidth]"),
        NAME "," NAME "," NAME "," NAME "\n,7");
}

int main(void)
{
    const struct CMUnitTest tests[] = {test_in_folder(text_stays_text)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
