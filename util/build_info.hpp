// Facts that the Makefile knows. It generates the definition.
#pragma once

namespace laurentia {

struct BuildInfo {
  const char* version;
  const char* commit;
  const char* flags;
  const char* peers;  // the prefix that holds the optional peer libraries; may be empty
};

extern const BuildInfo build_info;

}  // namespace laurentia
