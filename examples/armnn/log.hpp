// All that is written by hand to log Arm NN's types. `paramlog describe` writes descriptors.h.
#include <armnn/ArmNN.hpp>

#define PARAMLOG_STRUCT                                                                            \
    armnn::TensorInfo, PARAMLOG_NAMED("shape", GetShape()), PARAMLOG_NAMED("type", GetDataType()), \
        PARAMLOG_NAMED("scales", GetQuantizationScales()),                                         \
        PARAMLOG_NAMED("offset", GetQuantizationOffset())
#include <paramlog/describe.h>

#define PARAMLOG_TEMPLATE class Memory
#define PARAMLOG_STRUCT armnn::BaseTensor<Memory>, PARAMLOG_NAMED("", GetInfo())
#include <paramlog/describe.h>

#include "descriptors.h"
