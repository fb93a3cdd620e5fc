// SPDX-License-Identifier: Apache-2.0
#ifndef CudaImageFeatures_test_Messages_h
#define CudaImageFeatures_test_Messages_h

#include "itkOutputWindow.h"

#include <algorithm>
#include <string>
#include <vector>

namespace test
{
/** Collects what ITK's output window is given, for the length of a scope. */
class Messages
{
public:
  Messages() { itk::OutputWindow::SetInstance(m_Window); }
  ~Messages() { itk::OutputWindow::SetInstance(m_Previous); }
  ITK_DISALLOW_COPY_AND_MOVE(Messages);

  /** Counts the messages that contain `text`. */
  [[nodiscard]] std::ptrdiff_t
  Count(const std::string & text = {}) const
  {
    return std::count_if(m_Window->texts.begin(), m_Window->texts.end(), [&text](const std::string & message) {
      return message.find(text) != std::string::npos;
    });
  }

  [[nodiscard]] const std::vector<std::string> &
  All() const
  {
    return m_Window->texts;
  }

private:
  struct Window : itk::OutputWindow
  {
    using Pointer = itk::SmartPointer<Window>;
    itkFactorylessNewMacro(Window);
    void
    DisplayText(const char * text) override
    {
      texts.emplace_back(text);
    }
    std::vector<std::string> texts;
  };

  itk::OutputWindow::Pointer m_Previous = itk::OutputWindow::GetInstance();
  Window::Pointer            m_Window = Window::New();
};
} // namespace test

#endif
