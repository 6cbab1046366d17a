/* Finding the selection tree that MPICH follows by default. Its library holds it as one string. */
#include "analysis/mpich_selection.h"

#include "base/environment.h"
#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* The trees of MPICH's devices start alike, but have no non-blocking calls. */
static json_t *tree_in(const char *bytes, size_t size)
{
    static const char FIRST_KEY[] = "\"collective=";
    const char *const end = bytes + size;
    for (const char *key = bytes;
         (key = memmem(key, (size_t)(end - key), FIRST_KEY, sizeof FIRST_KEY - 1)); key++) {
        const char *brace = key;
        while (brace > bytes && brace[-1] && strchr(" \t\r\n", brace[-1]))
            brace--;
        if (brace-- == bytes || *brace != '{')
            continue;
        json_error_t read;
        json_t *const tree =
            json_loadb(brace, (size_t)(end - brace), JSON_DISABLE_EOF_CHECK, &read);
        if (json_object_get(tree, "collective=ibcast"))
            return tree;
        json_decref(tree);
        if (read.position > key - brace + 1)
            key = brace + read.position - 1;
    }
    return NULL;
}

static fo_status read_tree(const char *path, json_t **tree, fo_error *error)
{
    struct stat facts;
    const int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        return FAIL(error, FO_BAD_INPUT, "cannot read %s: %s", path, strerror(errno));
    const size_t size =
        fstat(file, &facts) == 0 && S_ISREG(facts.st_mode) ? (size_t)facts.st_size : 0;
    char *const bytes = size ? mmap(NULL, size, PROT_READ, MAP_PRIVATE, file, 0) : MAP_FAILED;
    close(file);
    if (bytes != MAP_FAILED) {
        *tree = tree_in(bytes, size);
        munmap(bytes, size);
    }
    return *tree ? FO_OK
                 : FAIL(error, FO_BAD_INPUT,
                        "%s is neither the library of MPICH 4 or 5, nor a whole selection file",
                        path);
}

/* Returns false without memory. */
static bool read_tree_beside(const char *folder, json_t **tree, strings *notes)
{
    char *const program = text_format("%s/mpichversion", folder);
    char *const pattern = text_format("%s/../lib{,64,/*}/libmpi{ch,}.so*", folder);
    bool has_memory = program && pattern;
    glob_t found;
    if (has_memory && access(program, X_OK) == 0 && glob(pattern, GLOB_BRACE, NULL, &found) == 0) {
        for (size_t i = 0; !*tree && i < found.gl_pathc; i++)
            if (read_tree(found.gl_pathv[i], tree, &(fo_error){0}) == FO_OK)
                has_memory =
                    strings_add(notes, "Other calls keep the choices of %s.", found.gl_pathv[i]);
        globfree(&found);
    }
    free(pattern);
    free(program);
    return has_memory;
}

fo_status mpich_read_tree(const char *path, json_t **tree, strings *notes, fo_error *error)
{
    *tree = NULL;
    if (path)
        return read_tree(path, tree, error);
    strings folders = {0};
    bool has_memory = !env_get(ENV_PATH) || strings_split(&folders, env_get(ENV_PATH), ':');
    for (size_t i = 0; has_memory && !*tree && i < folders.count; i++)
        has_memory = read_tree_beside(folders.items[i], tree, notes);
    strings_free(&folders);
    if (!has_memory)
        return FAIL_MEMORY(error);
    return *tree
               ? FO_OK
               : FAIL(error, FO_BAD_INPUT,
                      "the file must also hold MPICH's own choices, and no MPICH is in PATH; name "
                      "its libmpich.so or its generic.json with --mpich");
}
