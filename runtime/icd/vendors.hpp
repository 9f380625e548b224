// The drivers that the ICD wraps. It is called by the loader, and so cannot ask the loader.
#pragma once

#include <CL/cl_icd.h>

#include <vector>

namespace yoke::icd {

/// The platforms of the drivers that YOKE_VENDORS names, else of those that the loader was told
/// of, else of the system's. `own` is never among them, and a broken entry is skipped.
std::vector<cl_platform_id> vendor_platforms(cl_platform_id own);

}  // namespace yoke::icd
