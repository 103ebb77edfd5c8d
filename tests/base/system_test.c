// What every port of the system layer must do alike.
#include "base/system.h"
#include "support/check.h"

#include <stdatomic.h>
#include <stdio.h>

static loam_file_hooks files;
static loam_error error;

static void write_text(const char *path, const char *text)
{
    assert_done(files.write(NULL, path, text, strlen(text), &error), &error);
}

static void assert_holds_text(const char *path, const char *text)
{
    char bytes[64] = "";
    uint64_t size = 0;
    assert_done(files.measure(NULL, path, &size, &error), &error);
    require(size < sizeof bytes);
    assert_done(files.read(NULL, path, 0, bytes, (size_t)size, &error), &error);
    assert_string_equal(bytes, text);
}

static void join_name(void *visitor, const char *name)
{
    test_path *names = visitor;
    const size_t length = strlen(names->text);
    snprintf(names->text + length, sizeof names->text - length, "<%s>", name);
}

TEST(names_are_utf_8_and_bytes_are_not_translated)
{
    const test_path folder = scratch_path("\u00e5ker"), path = scratch_path("\u00e5ker/\u5c71 \u03a9.bin");
    assert_done(files.make_folder(NULL, folder.text, &error) && files.make_folder(NULL, folder.text, &error), &error);
    write_text(path.text, "a\nb\r\n\x1a.");
    assert_holds_text(path.text, "a\nb\r\n\x1a.");
    test_path names = {""};
    assert_done(files.list(NULL, folder.text, join_name, &names, &error), &error);
    assert_string_equal(names.text, "<\u5c71 \u03a9.bin>");
#ifdef _WIN32
    wchar_t wide[1100];
    swprintf(wide, 1100, L"%hs%ls", scratch_path("").text, L"\u00e5ker\\\u5c71 \u03a9.bin");
    FILE *file = _wfopen(wide, L"rb");
#else
    FILE *file = fopen(path.text, "rb");
#endif
    require(file && fgetc(file) == 'a' && fgetc(file) == '\n' && fclose(file) == 0);
}

TEST(a_path_may_be_longer_than_260_bytes)
{
    char name[600] = "";
    for (size_t length = 0; length < 500; length += 100) {
        memset(name + length, 'd', 99);
        assert_done(files.make_folder(NULL, scratch_path(name).text, &error), &error);
        name[length + 99] = '/';
    }
    name[500] = 'f';
    write_text(scratch_path(name).text, "deep");
    assert_holds_text(scratch_path(name).text, "deep");
}

TEST(each_failure_has_its_code)
{
    const test_path absent = scratch_path("absent/file"), brief = scratch_path("brief");
    uint64_t size = 0;
    char bytes[8];
    require(!files.measure(NULL, absent.text, &size, &error));
    assert_error(&error, LOAM_ERROR_MISSING, "absent/file");
    require(!files.list(NULL, scratch_path("absent").text, join_name, NULL, &error));
    assert_error(&error, LOAM_ERROR_MISSING, "cannot open the folder");
    require(!files.measure(NULL, scratch_path("").text, &size, &error));
    assert_error(&error, LOAM_ERROR_FILE, "not a plain file");
    write_text(brief.text, "1234");
    require(!files.read(NULL, brief.text, 2, bytes, 3, &error));
    assert_error(&error, LOAM_ERROR_DAMAGED, "cut short");
    require(!files.list(NULL, brief.text, join_name, NULL, &error));
    assert_error(&error, LOAM_ERROR_FILE, "cannot open the folder");
}

static void pause_briefly(void)
{
    for (const double end = lm_seconds() + 0.05; lm_seconds() < end;) {
    }
}

static void *close_soon(void *file)
{
    pause_briefly();
    fclose(file);
    return NULL;
}

TEST(a_rename_replaces_a_file_that_is_being_read)
{
    const test_path old = scratch_path("old"), next = scratch_path("next");
    write_text(old.text, "old");
    write_text(next.text, "next");
    FILE *reader = fopen(old.text, "rb");
    system_thread thread;
    require(reader && lm_thread_start(&thread, close_soon, reader));
    assert_done(files.sync(NULL, next.text, &error) && files.rename(NULL, next.text, old.text, &error), &error);
    lm_thread_join(thread);
    assert_holds_text(old.text, "next");
    require(!files.remove(NULL, next.text, &error) && error.code == LOAM_ERROR_MISSING);
}

static void *read_under_lock(void *has_read)
{
    intptr_t lock = 0;
    if (files.lock(NULL, scratch_path("locked").text, LOAM_LOCK_SHARED, &lock, NULL)) {
        *(_Atomic bool *)has_read = true;
        files.unlock(NULL, lock);
    }
    return NULL;
}

TEST(readers_share_a_folder_and_a_writer_has_it_alone_by_any_name)
{
    const test_path path = scratch_path("locked"), alias = scratch_path("locked/../locked/");
    require(files.make_folder(NULL, path.text, NULL) && lm_same_folder(path.text, alias.text));
    require(!lm_same_folder(path.text, scratch_path("").text));
    intptr_t first = 0, second = 0, writer = 0;
    require(files.lock(NULL, path.text, LOAM_LOCK_SHARED, &first, NULL));
    require(files.lock(NULL, path.text, LOAM_LOCK_SHARED, &second, NULL));
    files.unlock(NULL, first);
    require(!files.lock(NULL, alias.text, LOAM_LOCK_EXCLUSIVE, &writer, &error));
    assert_error(&error, LOAM_ERROR_BUSY, "another program");
    files.unlock(NULL, second);

    require(files.lock(NULL, path.text, LOAM_LOCK_EXCLUSIVE, &writer, NULL));
    require(!files.lock(NULL, alias.text, LOAM_LOCK_EXCLUSIVE, &second, NULL));
    _Atomic bool has_read = false;
    system_thread reader;
    require(lm_thread_start(&reader, read_under_lock, &has_read));
    pause_briefly();
    require(!has_read);
    files.unlock(NULL, writer);
    lm_thread_join(reader);
    require(has_read);
}

TEST(scratch_and_mapped_files_give_back_what_was_written)
{
    intptr_t scratch = 0;
    char bytes[5] = "";
    assert_done(lm_scratch_open(&scratch, &error) && lm_scratch_write(scratch, 70000, "late", 4, &error) &&
                    lm_scratch_write(scratch, 0, "soon", 4, &error) &&
                    lm_scratch_read(scratch, 70000, bytes, 4, &error),
                &error);
    assert_string_equal(bytes, "late");
    lm_scratch_close(scratch);

    write_text(scratch_path("mapped").text, "mapped");
    char *mapped = lm_file_map(scratch_path("mapped").text, 6);
    require(mapped);
    lm_file_map_forget(mapped, 6);
    assert_memory_equal(mapped, "mapped", 6);
    lm_file_unmap(mapped, 6);
}

int main(void)
{
    files = loam_system_files();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_are_utf_8_and_bytes_are_not_translated),
        cmocka_unit_test(a_path_may_be_longer_than_260_bytes),
        cmocka_unit_test(each_failure_has_its_code),
        cmocka_unit_test(a_rename_replaces_a_file_that_is_being_read),
        cmocka_unit_test(readers_share_a_folder_and_a_writer_has_it_alone_by_any_name),
        cmocka_unit_test(scratch_and_mapped_files_give_back_what_was_written),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
