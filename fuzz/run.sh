#!/bin/sh
# fuzz/run.sh [SECONDS]: fuzzes each target for so long. Needs `cargo install --locked cargo-fuzz`.
set -eu
cd "$(dirname "$0")"
for target in session_file masking quoting; do
  mkdir -p "corpus/$target"
  # The crate's core has no unsafe code, so no sanitizer is needed, and stable Rust will do.
  cargo fuzz run --sanitizer none "$target" "corpus/$target" ../examples -- \
    -dict=words.dict -max_len=2048 -timeout=10 -max_total_time="${1:-600}"
done
