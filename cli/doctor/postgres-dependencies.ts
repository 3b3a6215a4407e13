// The dependencies of the built-in recipes. The setup script imports this file unbundled, so imports need extensions.
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { defineBuildTool, isOnPath, type SystemDependency } from "./system-dependencies.ts";

function defineLibrary(name: string, apt: string, dnf: string): SystemDependency {
  const isInstalled = (): boolean => {
    const { stdout } = spawnSync("/usr/bin/cc", [`-print-file-name=${name}`], { encoding: "utf8" });
    return stdout?.startsWith("/") ?? false;
  };
  return { name, apt, dnf, isInstalled };
}

function definePerlModule(name: string, apt: string, dnf: string): SystemDependency {
  return { name, apt, dnf, isInstalled: () => spawnSync("/usr/bin/perl", [`-M${name}`, "-e1"]).status === 0 };
}

/** Debian has llvm-config in one package, and the headers in another. */
function hasLlvmHeaders(): boolean {
  const { stdout } = spawnSync("/usr/bin/llvm-config", ["--includedir"], { encoding: "utf8" });
  return !!stdout && existsSync(`${stdout.trim()}/llvm-c/Core.h`);
}

export const POSTGRES_BUILD_DEPENDENCIES: SystemDependency[] = [
  ...["meson", "bison", "flex", "perl", "mold", "clang", "openssl", "lz4", "zstd"].map((name) => defineBuildTool(name)),
  defineBuildTool("c++", "g++", "gcc-c++"),
  defineBuildTool("ninja", "ninja-build"),
  defineBuildTool("prove", "perl", "perl-Test-Harness"),
  defineBuildTool("pkg-config", "pkg-config", "pkgconf-pkg-config"),
  defineBuildTool("msgfmt", "gettext"),
  defineBuildTool("python3-config", "python3-dev", "python3-devel"),
  defineBuildTool("tclsh", "tcl"),
  { name: "llvm-config", apt: "llvm-dev", dnf: "llvm-devel", isInstalled: hasLlvmHeaders },
  definePerlModule("IPC::Run", "libipc-run-perl", "perl-IPC-Run perl-Test-Simple perl-Time-HiRes"),
  definePerlModule("IO::Pty", "libio-pty-perl", "perl-IO-Tty"),
  defineLibrary("libcurl.so", "libcurl4-openssl-dev", "libcurl-devel"),
  defineLibrary("libgssapi_krb5.so", "libkrb5-dev", "krb5-devel"),
  defineLibrary("libicuuc.so", "libicu-dev", "libicu-devel"),
  defineLibrary("libldap.so", "libldap-dev", "openldap-devel"),
  defineLibrary("liblz4.so", "liblz4-dev", "lz4-devel"),
  defineLibrary("libnuma.so", "libnuma-dev", "numactl-devel"),
  defineLibrary("libpam.so", "libpam0g-dev", "pam-devel"),
  defineLibrary("libperl.so", "libperl-dev", "perl-devel perl-ExtUtils-Embed"),
  defineLibrary("libreadline.so", "libreadline-dev", "readline-devel"),
  defineLibrary("libselinux.so", "libselinux1-dev", "libselinux-devel"),
  defineLibrary("libssl.so", "libssl-dev", "openssl-devel"),
  defineLibrary("libsystemd.so", "libsystemd-dev", "systemd-devel"),
  defineLibrary("libtcl.so", "tcl-dev", "tcl-devel"),
  defineLibrary("liburing.so", "liburing-dev", "liburing-devel"),
  defineLibrary("libuuid.so", "uuid-dev", "libuuid-devel"),
  defineLibrary("libxml2.so", "libxml2-dev", "libxml2-devel"),
  defineLibrary("libxslt.so", "libxslt1-dev", "libxslt-devel"),
  defineLibrary("libz.so", "zlib1g-dev", "zlib-devel"),
  defineLibrary("libzstd.so", "libzstd-dev", "libzstd-devel"),
];

/** The tests start these servers in the sandbox. If one is missing, its suite is skipped with a reason. */
export const POSTGRES_TEST_DEPENDENCIES: SystemDependency[] = [
  {
    name: "slapd",
    apt: "slapd ldap-utils",
    dnf: "openldap-servers openldap-clients",
    debconf: "slapd slapd/no_configuration boolean true",
    isInstalled: () => isOnPath("slapd", "/usr/sbin") && isOnPath("ldapsearch", "/usr/bin"),
  },
  {
    name: "krb5kdc",
    apt: "krb5-kdc krb5-admin-server krb5-user",
    dnf: "krb5-server krb5-workstation",
    isInstalled: () => isOnPath("krb5kdc", "/usr/sbin") && isOnPath("kadmin.local", "/usr/sbin"),
  },
];
