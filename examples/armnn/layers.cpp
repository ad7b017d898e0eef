// Adds a convolution and an LSTM to a network of Arm NN, and logs what each is given.
#include "log.hpp"

#include <cstdint>
#include <cstdio>
#include <vector>

namespace example
{

class Builder
{
  public:
    const char *convolution(const armnn::TensorInfo &input, const armnn::ConstTensor &weights,
                            const armnn::Convolution2dDescriptor &descriptor)
    {
        PARAMLOG(input, weights, descriptor);
        return network->AddConvolution2dLayer(descriptor, weights, armnn::EmptyOptional(), "conv")
            ->GetName();
    }

    const char *lstm(const armnn::LstmDescriptor &descriptor, const armnn::LstmInputParams &params)
    {
        PARAMLOG(descriptor, params);
        return network->AddLstmLayer(descriptor, params, "lstm")->GetName();
    }

  private:
    armnn::INetworkPtr network = armnn::INetwork::Create();
};

} // namespace example

static const char *add_convolution(example::Builder &builder)
{
    const armnn::TensorInfo input({1, 8, 8, 3}, armnn::DataType::QAsymmS8, 0.5F, -3);
    const armnn::TensorInfo filters({2, 3, 3, 3}, armnn::DataType::QSymmS8, {0.25F, 0.125F}, 0);
    const std::vector<int8_t> values(filters.GetNumElements(), 1);
    armnn::Convolution2dDescriptor descriptor;
    descriptor.m_StrideX = descriptor.m_StrideY = 2;
    descriptor.m_DataLayout = armnn::DataLayout::NHWC;
    return builder.convolution(input, {filters, values}, descriptor);
}

static const char *add_lstm(example::Builder &builder)
{
    const std::vector<float> square(16, 0.5F), row(4, 0);
    const armnn::ConstTensor weights({{4, 4}, armnn::DataType::Float32}, square);
    const armnn::ConstTensor bias({{4}, armnn::DataType::Float32}, row);
    armnn::LstmDescriptor descriptor;
    descriptor.m_ClippingThresCell = 10;
    armnn::LstmInputParams params;
    params.m_InputToForgetWeights = params.m_RecurrentToForgetWeights = &weights;
    params.m_InputToCellWeights = params.m_RecurrentToCellWeights = &weights;
    params.m_InputToOutputWeights = params.m_RecurrentToOutputWeights = &weights;
    params.m_ForgetGateBias = params.m_CellBias = params.m_OutputGateBias = &bias;
    return builder.lstm(descriptor, params);
}

int main()
{
    example::Builder builder;
    std::printf("added %s\n", add_convolution(builder));
    std::printf("added %s\n", add_lstm(builder));
}
