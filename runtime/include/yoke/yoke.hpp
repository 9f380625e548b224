// Yoke runs one OpenCL kernel on all of a machine's CPUs and GPUs at once.
#pragma once

#include <yoke/access.hpp>
#include <yoke/buffer.hpp>
#include <yoke/copy.hpp>
#include <yoke/device.hpp>
#include <yoke/error.hpp>
#include <yoke/event.hpp>
#include <yoke/image.hpp>
#include <yoke/kernel.hpp>
#include <yoke/options.hpp>
#include <yoke/pipe.hpp>
#include <yoke/program.hpp>
#include <yoke/range.hpp>
#include <yoke/rectangle.hpp>
#include <yoke/reduction.hpp>
#include <yoke/report.hpp>
#include <yoke/runtime.hpp>
#include <yoke/sampler.hpp>
#include <yoke/svm.hpp>
#include <yoke/view.hpp>
