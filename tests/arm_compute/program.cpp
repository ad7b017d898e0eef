/* Logs real objects of Arm Compute Library, 20.08 or 24.11, for real_library.py to judge. */
#include <paramlog/arm_compute.h>

#include <arm_compute/core/SubTensorInfo.h>
#include <arm_compute/runtime/CL/CLTensor.h>
#include <arm_compute/runtime/NEON/NEScheduler.h>
#include <arm_compute/runtime/NEON/functions/NEConvolutionLayer.h>
#include <arm_compute/runtime/NEON/functions/NELSTMLayer.h>
#include <arm_compute/runtime/NEON/functions/NEPoolingLayer.h>
#include <arm_compute/runtime/SubTensor.h>
#include <arm_compute/runtime/Tensor.h>
#include <cstring>
#include <list>
#include <stdexcept>

#if __has_include(<arm_compute/function_info/GEMMInfo.h>)
#define RECENT 1
#else
#define RECENT 0
#endif
#define LOG(key, value) PARAMLOG(PARAMLOG_NAMED(#key, (value)))

using namespace arm_compute;

namespace
{

/* The values from 0 to `last`, and then one that has no name. */
template <class Enum> std::vector<Enum> up_to(Enum last)
{
    std::vector<Enum> values;
    for (int number = 0; number <= static_cast<int>(last); number++) {
        values.push_back(static_cast<Enum>(number));
    }
    values.push_back(static_cast<Enum>(21));
    return values;
}

void enums()
{
    LOG(data_type, up_to(DataType::SIZET));
    LOG(data_layout_dimension, up_to(DataLayoutDimension::BATCHES));
    LOG(format, up_to(Format::UYVY422));
    LOG(reduction_operation, up_to(ReductionOperation::MAX));
    LOG(convert_policy, up_to(ConvertPolicy::SATURATE));
    LOG(interpolation_policy, up_to(InterpolationPolicy::AREA));
    LOG(sampling_policy, up_to(SamplingPolicy::TOP_LEFT));
    LOG(border_mode, up_to(BorderMode::REPLICATE));
    LOG(padding_mode, up_to(PaddingMode::SYMMETRIC));
    LOG(dimension_rounding_type, up_to(DimensionRoundingType::CEIL));
    LOG(pooling_type, up_to(PoolingType::L2));
    LOG(norm_type, up_to(NormType::CROSS_MAP));
    LOG(fuse_batch_normalization_type, up_to(FuseBatchNormalizationType::DEPTHWISECONVOLUTION));
    LOG(fft_direction, up_to(FFTDirection::Inverse));
    LOG(gemmlowp_output_stage_type, up_to(GEMMLowpOutputStageType::QUANTIZE_DOWN_FLOAT));
#if RECENT
    LOG(data_layout, up_to(DataLayout::NDHWC));
    LOG(activation_function, up_to(ActivationFunction::GELU));
    LOG(weight_format, WeightFormat::OHWIo8i4_bf16);
#else
    LOG(data_layout, up_to(DataLayout::NHWC));
    LOG(activation_function, up_to(ActivationLayerInfo::ActivationFunction::HARD_SWISH));
#endif
}

void settings()
{
    const PadStrideInfo steps(1, 2, 3, 4, 5, 6, DimensionRoundingType::CEIL);
    const ActivationLayerInfo relu(ActivationLayerInfo::ActivationFunction::LU_BOUNDED_RELU, 6, -1);
    Window window;
    window.set(0, Window::Dimension(2, 224, 4));
    window.set_broadcasted(1);
    GEMMLowpOutputStageInfo stage;
    stage.gemmlowp_multipliers = {7, 8};

    LOG(pad_stride_info, steps);
    LOG(activation_layer_info, relu);
    LOG(window, window);
    LOG(window_dimension, window.x());
    LOG(size2d, Size2D(1, 2));
    LOG(coordinates2d, (Coordinates2D{-1, 2}));
    LOG(rectangle, (Rectangle{1, 2, 3, 4}));
    LOG(border_size, BorderSize(1, 2, 3, 4));
    LOG(uniform_quantization_info, UniformQuantizationInfo(0.5F, 3));
    LOG(weights_info, WeightsInfo(true, 3, 5, 64));
    LOG(fully_connected_layer_info, FullyConnectedLayerInfo());
    LOG(gemmlowp_output_stage_info, stage);
    LOG(gemm_info, GEMMInfo(true, false, false, 3, true, false, stage, true));
    LOG(scale_kernel_info, ScaleKernelInfo(InterpolationPolicy::AREA, BorderMode::CONSTANT));
    LOG(fft1d_info, FFT1DInfo());
    LOG(fft2d_info, FFT2DInfo());
    LOG(softmax_kernel_info, SoftmaxKernelInfo());
    LOG(lstm_params, LSTMParams<ITensorInfo>());
    LOG(pooling_layer_info, PoolingLayerInfo(PoolingType::L2, DataLayout::NHWC));
    LOG(normalization_layer_info, NormalizationLayerInfo(NormType::CROSS_MAP, 3, 1, 2, 4, false));
    LOG(roi_pooling_layer_info, ROIPoolingLayerInfo(1, 2, 0.5F, 3));
    LOG(prior_box_layer_info,
        PriorBoxLayerInfo({1, 2}, {3}, 0.5F, true, false, {4}, {2}, {5, 6}, {{7, 8}}));
    LOG(bounding_box_transform_info,
        BoundingBoxTransformInfo(1, 2, 3, true, {{4, 5, 6, 7}}, false, 8));
    LOG(generate_proposals_info, GenerateProposalsInfo(1, 2, 3, 4, 5, 6, 7, 8, 9));
    LOG(detection_post_process_layer_info,
        DetectionPostProcessLayerInfo(1, 2, 3, 4, 5, {{6, 7, 8, 9}}, true, 10, false));
#if RECENT
    LOG(convolution_info, ConvolutionInfo(steps, 2, relu, Size2D(3, 4)));
    LOG(conv2d_info, Conv2dInfo(steps, Size2D(3, 4), relu, true, 2));

    const Size3D size(1, 2, 3);
    const Padding3D padding(1, 2, 3, 4, 5, 6);
    LOG(size3d, size);
    LOG(padding2d, Padding2D(1, 2, 3, 4));
    LOG(conv3d_info,
        Conv3dInfo(size, padding, relu, Size3D(4, 5, 6), DimensionRoundingType::CEIL, true));
    LOG(pooling3d_info, Pooling3dLayerInfo(PoolingType::AVG, Size3D(4, 5, 6), size, padding, true));
    LOG(matmul_info, MatMulInfo().adj_rhs(true));
    LOG(matmul_settings, CpuMatMulSettings().fast_math(true));
#endif

    LOG(tensor_shape, TensorShape(5U, 4U, 3U));
    LOG(empty_shape, TensorShape());
    LOG(valid_region, ValidRegion(Coordinates(1, 2), TensorShape(5U, 4U, 3U)));
    LOG(coordinates, Coordinates(0, -1, 2));
    LOG(bi_strides, BiStrides());
    LOG(permutation_vector, PermutationVector(2U, 0U, 1U));
    LOG(multiples, (Multiples{1, 2}));
    LOG(padding_list, (PaddingList{{1, 2}, {3, 4}}));
    LOG(pixel_value, PixelValue(1.0F));
    LOG(quantization_info, QuantizationInfo(0.5F, 10));
    LOG(own_text, ArithmeticOperation::SQUARED_DIFF);
}

/* A tensor of the user's own, which counts how often it is asked for the buffer that it lacks. */
struct unready_tensor : ITensor {
    ITensorInfo *described = nullptr;
    mutable int requests = 0;

    ITensorInfo *info() const override
    {
        return described;
    }
    ITensorInfo *info() override
    {
        return described;
    }
    uint8_t *buffer() const override
    {
        requests++;
        throw std::logic_error("not allocated");
    }
};

/* Tensors that live as long as this does. */
class tensors
{
  public:
    Tensor *add(const TensorInfo &info)
    {
        all.emplace_back();
        all.back().allocator()->init(info);
        return &all.back();
    }
    Tensor *add(const TensorShape &shape, DataLayout layout = DataLayout::NCHW)
    {
        Tensor *tensor = add(TensorInfo(shape, 1, DataType::F32));
        tensor->info()->set_data_layout(layout);
        return tensor;
    }

    /* The library places the elements, so the test does not share our view of strides. They count
     * from 0 to 100 again and again, in logical order. The padding is all ones. */
    template <class Element> static Tensor *fill(Tensor *tensor)
    {
        const TensorShape &shape = tensor->info()->tensor_shape();
        tensor->allocator()->allocate();
        std::memset(tensor->buffer(), 0xff, tensor->info()->total_size());
        for (int i = 0; i < static_cast<int>(shape.total_size()); i++) {
            const auto value = static_cast<Element>(i % 101);
            std::memcpy(tensor->ptr_to_element(index2coords(shape, i)), &value, sizeof value);
        }
        return tensor;
    }

  private:
    std::list<Tensor> all;
};

void descriptions()
{
    tensors made;
    TensorInfo image(TensorShape(3U, 224U, 224U, 2U), 1, DataType::QASYMM8,
                     QuantizationInfo(0.5F, 10));
    image.set_data_layout(DataLayout::NHWC);
    const ITensor *const input = made.add(image);
    CLTensor on_gpu;
    on_gpu.allocator()->init(image);
    LOG(tensor, input);
    LOG(tensor_info, input->info());
    LOG(derived_info, image);
    LOG(cl_tensor, static_cast<const ICLTensor *>(&on_gpu));
    LOG(tensor_list, (std::vector<const ITensor *>{input, nullptr}));
    LOG(tensor_info_list, (std::vector<ITensorInfo *>{nullptr, &image}));

    ITensorPack pack;
    pack.add_tensor(1030, made.add(TensorShape(2U)));
    pack.add_tensor(ACL_SRC_0, input);
    pack.add_tensor(ACL_SRC_2, static_cast<const ITensor *>(nullptr));
    PARAMLOG(pack);

    LOG(one_image, made.add(TensorShape(3U, 8U, 6U, 1U), DataLayout::NHWC));
    LOG(unset, Tensor());
    LOG(unset_part, SubTensor());
    LOG(unset_part_info, SubTensorInfo());
    LOG(no_info, unready_tensor());
    LOG(only_type, TensorInfo(1, DataType::S16));
    TensorInfo unset;
    LOG(part_of_unset, SubTensorInfo(&unset, TensorShape(2U, 3U), Coordinates(0, 3), true));
    TensorInfo future;
    future.init(TensorShape(2U), 1, static_cast<DataType>(20), Strides(1), 0, 2);
    LOG(future_type, future);
    LOG(rgb, TensorInfo(4, 2, Format::RGB888));

    unready_tensor unready;
    unready.described = &image;
    PARAMLOG(unready);
    LOG(requests, unready.requests);
    PARAMLOG_STATS(PARAMLOG_NAMED("throwing", unready));
    PARAMLOG_STATS(PARAMLOG_NAMED("unallocated", input));
    PARAMLOG_STATS(PARAMLOG_NAMED("unmapped", on_gpu));
    PARAMLOG_STATS(PARAMLOG_NAMED("null_tensor", static_cast<ITensor *>(nullptr)));
}

#define DUMP(key, tensor) PARAMLOG_DUMP(PARAMLOG_NAMED(#key, (tensor)))

/* Signed bytes with `count` scales: 1, 2 and so on. */
Tensor *per_channel(tensors &made, const TensorShape &shape, DataLayout layout, int count)
{
    std::vector<float> scales;
    for (int scale = 1; scale <= count; scale++) {
        scales.push_back(static_cast<float>(scale));
    }
    TensorInfo info(shape, 1, DataType::QSYMM8_PER_CHANNEL, QuantizationInfo(scales));
    info.set_data_layout(layout);
    return tensors::fill<int8_t>(made.add(info));
}

void values()
{
    tensors made;
    const TensorShape shape(5U, 4U, 3U, 2U);
    const QuantizationInfo halves(0.5F, 10);
    Tensor *padded = made.add(shape), *row = made.add(TensorShape(5U));
    padded->info()->extend_padding(PaddingSize(1, 2, 3, 4));
    row->info()->extend_padding(PaddingSize(1, 2, 3, 4));
    TensorInfo odd;
    odd.init(TensorShape(3U, 2U), 1, DataType::F32, Strides(4, 14), 1, 29);

    DUMP(padded, tensors::fill<float>(padded));
    DUMP(padded_row, tensors::fill<float>(row));
    DUMP(part, SubTensor(padded, TensorShape(3U, 1U, 2U, 2U), Coordinates(1, 2, 1, 0)));
    DUMP(odd_strides, tensors::fill<float>(made.add(odd)));
    DUMP(asymmetric,
         tensors::fill<uint8_t>(made.add(TensorInfo(shape, 1, DataType::QASYMM8, halves))));
    DUMP(symmetric,
         tensors::fill<int16_t>(made.add(TensorInfo(shape, 1, DataType::QSYMM16, halves))));
    DUMP(not_quantized,
         tensors::fill<float>(made.add(TensorInfo(shape, 1, DataType::F32, halves))));
    DUMP(kernels, per_channel(made, TensorShape(2U, 3U, 3U, 2U), DataLayout::NHWC, 2));
    DUMP(depthwise, per_channel(made, TensorShape(3U, 3U, 3U), DataLayout::NHWC, 3));
    DUMP(rows, per_channel(made, TensorShape(2U, 3U), DataLayout::NCHW, 3));
    DUMP(square, per_channel(made, TensorShape(3U, 3U), DataLayout::NCHW, 3));
    for (const QuantizationInfo &lists :
         {QuantizationInfo({1, 2}, {0}), QuantizationInfo(std::vector<float>{1}, {1, 2})}) {
        DUMP(uniform_with_list,
             tensors::fill<uint8_t>(made.add(TensorInfo(shape, 1, DataType::QASYMM8, lists))));
    }
    DUMP(complex, tensors::fill<float>(made.add(TensorInfo(shape, 2, DataType::F32))));

    Tensor *grid = made.add(TensorShape(2U, 3U, 1U, 1U), DataLayout::NHWC);
    grid->info()->auto_padding();
    PARAMLOG_GRID(PARAMLOG_NAMED("grid", tensors::fill<float>(grid)));
}

/* The outputs get their shapes and their memory inside the scope. */
void produce(Tensor *by_pointer, ITensor &by_reference, ITensorInfo *only_info)
{
    PARAMLOG_SCOPE(PARAMLOG_OUT(by_pointer), PARAMLOG_OUT(by_reference), PARAMLOG_OUT(only_info));
    by_pointer->allocator()->init(TensorInfo(TensorShape(3U, 2U), 1, DataType::F32));
    by_pointer->info()->auto_padding();
    tensors::fill<float>(by_pointer);
    only_info->set_tensor_shape(TensorShape(4U, 5U));
}

void outputs()
{
    Tensor tensor;
    TensorInfo info(1, DataType::F32);
    produce(&tensor, tensor, &info);
}

/* A convolution and a pooling, which are also run. */
void convolve_and_pool()
{
    tensors made;
    Tensor *input = made.add(TensorShape(6U, 6U, 2U)),
           *weights = made.add(TensorShape(3U, 3U, 2U, 4U));
    Tensor *convolved = made.add(TensorShape(4U, 4U, 4U)), *pooled = made.add(TensorInfo());
    const ITensor *const biases = nullptr;
    const PadStrideInfo conv_info;
    const PoolingLayerInfo pool_info(PoolingType::MAX, 2, DataLayout::NCHW, PadStrideInfo(2, 2));
    NEConvolutionLayer convolution;
    NEPoolingLayer pooling;

    ARM_COMPUTE_LOG_PARAMS(input, weights, biases, conv_info);
    convolution.configure(input, weights, biases, convolved, conv_info);
    ARM_COMPUTE_LOG_PARAMS(pooled, pool_info);
    pooling.configure(convolved, pooled, pool_info);
    LOG(accepted, NEPoolingLayer::validate(convolved->info(), pooled->info(), pool_info));
    LOG(refused, NEPoolingLayer::validate(convolved->info(), input->info(), pool_info));
    for (Tensor *tensor : {input, weights, convolved, pooled}) {
        tensors::fill<float>(tensor);
    }
    convolution.run();
    pooling.run();
    DUMP(result, pooled);
}

void configure_lstm()
{
    tensors made;
    const auto matrix = [&](unsigned columns, unsigned rows) {
        return made.add(TensorShape(columns, rows));
    };
    const auto vector = [&] { return made.add(TensorShape(4U)); };
    LSTMParams<ITensor> lstm;
    lstm.set_cifg_params(matrix(8, 4), matrix(4, 4), nullptr, vector());
    Tensor *lstm_output = matrix(4, 2);
    NELSTMLayer layer;
    layer.configure(matrix(8, 2), matrix(8, 4), matrix(8, 4), matrix(8, 4), matrix(4, 4),
                    matrix(4, 4), matrix(4, 4), vector(), vector(), vector(), matrix(4, 2),
                    matrix(4, 2), matrix(16, 2), matrix(4, 2), matrix(4, 2), lstm_output, lstm,
                    ActivationLayerInfo(ActivationLayerInfo::ActivationFunction::TANH, 1, 1));
    ARM_COMPUTE_LOG_PARAMS(lstm, lstm_output);
}

} // namespace

int main() /* NOLINT(bugprone-exception-escape): an exception fails the test */
{
    NEScheduler::get().set_num_threads(1);
    LOG(recent, RECENT);
    enums();
    settings();
    descriptions();
    values();
    outputs();
    convolve_and_pool();
    configure_lstm();
}
