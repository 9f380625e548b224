// Finds drivers without the loader, which calls the ICD and so cannot be asked by it.
#pragma once

#include <CL/cl_icd.h>

#include <vector>

namespace yoke::core {

/// The platforms of the drivers that YOKE_VENDORS names, else of those that the loader was told
/// of, else of the system's. `own` is never among them, and a broken entry is skipped.
std::vector<cl_platform_id> vendor_platforms(cl_platform_id own);

}  // namespace yoke::core
