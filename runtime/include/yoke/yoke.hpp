// Yoke runs one OpenCL kernel on all of a machine's CPUs and GPUs at once.
#pragma once

#include <yoke/access.hpp>
#include <yoke/buffer.hpp>
#include <yoke/device.hpp>
#include <yoke/error.hpp>
#include <yoke/event.hpp>
#include <yoke/kernel.hpp>
#include <yoke/options.hpp>
#include <yoke/program.hpp>
#include <yoke/range.hpp>
#include <yoke/reduction.hpp>
#include <yoke/report.hpp>
#include <yoke/runtime.hpp>
#include <yoke/view.hpp>
