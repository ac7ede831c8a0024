// Compresses and restores the fixed input with three of 7-Zip's codecs.

#include "Common/MyInitGuid.h"

#include "7zip/Common/StreamObjects.h"
#include "7zip/Compress/BZip2Decoder.h"
#include "7zip/Compress/BZip2Encoder.h"
#include "7zip/Compress/DeflateDecoder.h"
#include "7zip/Compress/DeflateEncoder.h"
#include "7zip/Compress/LzmaDecoder.h"
#include "7zip/Compress/LzmaEncoder.h"
#include "input.h"

using namespace NCompress;

/// Gives the number of bytes that \p Coder writes to \p Output.
static unsigned runCoder(CMyComPtr<ICompressCoder> Coder, const Byte *Data,
                         size_t Size, Byte *Output, UInt64 OutputSize) {
  auto *Reader = new CBufInStream;
  auto *Writer = new CBufPtrSeqOutStream;
  CMyComPtr<ISequentialInStream> In = Reader;
  CMyComPtr<ISequentialOutStream> Out = Writer;
  Reader->Init(Data, Size);
  Writer->Init(Output, OutputSize);
  Coder->Code(In, Out, nullptr, &OutputSize, nullptr);
  return Writer->GetPos();
}

static int runRoundTrip(int Index, ICompressCoder *Encoder,
                        ICompressCoder *Decoder) {
  const unsigned Size =
      runCoder(Encoder, Input, INPUT_SIZE, Compressed, sizeof Compressed);
  runCoder(Decoder, Compressed, Size, Restored, INPUT_SIZE);
  return reportRoundTrip(Index, Size);
}

int main() {
  generateInput();
  // The default literal and position bits, and a dictionary of 64 KiB.
  const Byte Properties[] = {0x5D, 0, 0, 1, 0};
  const PROPID Id = NCoderPropID::kDictionarySize;
  PROPVARIANT DictionarySize = {};
  DictionarySize.vt = VT_UI4;
  DictionarySize.ulVal = 1 << 16;
  auto *Encoder = new NLzma::CEncoder;
  auto *Decoder = new NLzma::CDecoder;
  static_cast<ICompressSetCoderProperties *>(Encoder)->SetCoderProperties(
      &Id, &DictionarySize, 1);
  static_cast<ICompressSetDecoderProperties2 *>(Decoder)->SetDecoderProperties2(
      Properties, sizeof Properties);
  int FailureCount = runRoundTrip(0, Encoder, Decoder);
  FailureCount += runRoundTrip(1, new NDeflate::NEncoder::CCOMCoder,
                               new NDeflate::NDecoder::CCOMCoder);
  FailureCount += runRoundTrip(2, new NBZip2::CEncoder, new NBZip2::CDecoder);
  return FailureCount;
}
