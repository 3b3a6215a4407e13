/**
 * Matches the lines with which `git apply` rejects a patch (see git's apply.c). Any other error is a git or disk
 * failure.
 */
export const PATCH_REJECTION_PATTERN = new RegExp(
  `^(?:Applied patch to .* with conflicts|(?:error|fatal): (?:${[
    ".*: (?:patch does not apply|does not exist in index|already exists in index|does not match index|wrong type)$",
    ".* (?:appears as both a file and as a directory|has been renamed/deleted)$",
    ".*: File name too long$",
    ".* beyond a symbolic link$",
    "patch (?:failed|fragment without header|with only garbage|too large)",
    "(?:corrupt|unrecognized) (?:binary )?(?:patch|input)",
    "No valid patches in input",
    "git diff header lacks filename",
    "git apply: bad git-diff",
    "inconsistent header lines",
    "invalid (?:mode|path|start of line)",
    "unable to (?:find filename in patch|add cache entry for)",
    "make_cache_entry failed",
    "new file .* depends on old contents",
    "deleted file .* still has contents",
    "new mode .* does not match old mode",
    "removal patch leaves file contents",
    "(?:cannot apply|cannot reverse-apply a|missing) binary patch",
    "binary patch (?:does not apply|to .* creates incorrect result)",
    "the patch applies to",
    "repository lacks the necessary blob",
    "cannot read the current contents",
    "short object ID .* is ambiguous",
  ].join("|")}))`,
);
