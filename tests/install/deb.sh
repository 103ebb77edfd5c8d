#!/usr/bin/env bash
# Makes the Debian package, checks what it depends on, and uses what it unpacks. Usage: deb.sh BUILD_FOLDER
# shellcheck source=tests/install/common.sh
source "$(dirname "$0")/common.sh"
require dpkg-deb dpkg-shlibdeps apt-get file

quietly cpack --config "$build/CPackConfig.cmake" -B "$work" -D CPACK_DEBIAN_COMPRESSION_TYPE=gzip
package=$(echo loam_*.deb)
quietly apt-get --simulate --no-install-recommends install "./$package"
dpkg-deb --extract "$package" root
prefix=$work/root/usr
ask_program "$prefix/bin/loam"
[[ $expected == "loam $(dpkg-deb --field "$package" Version) "* ]] || fail "the package is of another version"

# Every library that is linked or opened by name, and the font, must come from a package in Depends.
depends=", $(dpkg-deb --field "$package" Depends),"
mapfile -t binaries < <(find "$prefix" -type f \( -path '*/bin/*' -o -name '*.so.*' \))
mapfile -t needed < <(grep -ahoE '\blib[A-Za-z0-9_+.-]+\.so(\.[0-9a-z]+)+|/usr/share/fonts/[A-Za-z/-]+\.ttf' "${binaries[@]}" |
    grep -v '^libloam' | sort -u | sed "s|^lib|*/$(cc -print-multiarch)/lib|")
((${#needed[@]} > 10)) || fail "only these were found to be needed: ${needed[*]}"
owners=$(dpkg-query --search "${needed[@]}" | grep -v '^diversion' | cut -d : -f 1 | sort -u)
for owner in $owners; do
    [[ $depends == *", $owner"[\ ,]* ]] || fail "Depends lacks $owner"
done

for file in man/man1/loam.1.gz zsh/vendor-completions/_loam bash-completion/completions/loam doc/loam/copyright; do
    [[ -s $prefix/share/$file ]] || fail "the package lacks $file"
done
with_cmake "$prefix" shared
with_pkg_config "$prefix" static
echo "$package works."
